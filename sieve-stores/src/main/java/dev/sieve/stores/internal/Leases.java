package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.exists;
import static com.mongodb.client.model.Filters.expr;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import com.mongodb.client.result.UpdateResult;
import dev.sieve.SieveException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.Document;
import org.bson.conversions.Bson;

/**
 * Says which chunks may have no file, so that a crash leaves none for good and no sweep takes a live upload's. An id
 * is leased before its first chunk is written, or before its file is deleted. The holder renews the lease, by the
 * database's clock. Chunks without a lease, such as those that another tool is writing, are never touched.
 *
 * <p>A sweeper revokes a stale lease and then looks for the file; a writer inserts the file and then looks at the
 * lease. So one of them sees the other, however long either stalls, with no transaction.
 */
final class Leases implements AutoCloseable {
    static final Duration TERM = Duration.ofHours(1);

    private static final int RENEWAL_MINUTES = 5;
    private static final int IDS_PER_COMMAND = 1000;
    private static final String RENEWED = "renewed";
    private static final String REVOKED = "revoked";
    private static final Bson VALID = exists(REVOKED, false);
    private static final Bson RENEW = Updates.currentDate(RENEWED);

    private final Bucket bucket;
    private final MongoCollection<BsonDocument> leases;

    /** For writes that are harmless to lose, or that a later one of a majority makes durable. */
    private final MongoCollection<BsonDocument> hasty;

    private final Set<BsonValue> held = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService renewals =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("sieve-leases", true));

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the executor is shut down.
    Leases(Bucket bucket) {
        this.bucket = bucket;
        leases = bucket.database.collection("fs.leases");
        hasty = leases.withWriteConcern(WriteConcern.W1);
        renewals.scheduleWithFixedDelay(this::renewHeld, RENEWAL_MINUTES, RENEWAL_MINUTES, TimeUnit.MINUTES);
    }

    void take(Collection<BsonValue> ids) throws SieveException {
        held.addAll(ids);
        bucket.database.run(() -> record(ids));
    }

    private void record(Collection<BsonValue> ids) {
        List<UpdateOneModel<BsonDocument>> upserts = new ArrayList<>();
        for (BsonValue id : ids) {
            upserts.add(new UpdateOneModel<>(eq(id), RENEW, new UpdateOptions().upsert(true)));
        }
        if (!upserts.isEmpty()) hasty.bulkWrite(upserts);
    }

    /** Says whether all of the leases were still valid. */
    boolean renew(Collection<BsonValue> ids) throws SieveException {
        return bucket.database.getOrRepeat(() ->
                hasty.updateMany(and(among(ids), VALID), RENEW).getMatchedCount() == ids.size());
    }

    /** Returns those of the ids whose leases are revoked or gone. */
    Set<BsonValue> lapsed(Collection<BsonValue> ids) throws SieveException {
        Set<BsonValue> lapsed = new HashSet<>(ids);
        bucket.database.run(
                () -> leases.find(and(among(ids), VALID)).forEach(lease -> lapsed.remove(lease.get(GridFile.ID))));
        return lapsed;
    }

    /** Ends the leases of files that have been inserted. */
    void release(Collection<BsonValue> ids) {
        forget(ids);
        try {
            bucket.database.run(() -> hasty.deleteMany(and(among(ids), VALID)));
        } catch (SieveException e) {
            // The files are stored all the same, and a sweep ends their leases.
        }
    }

    /** Stops renewing, which leaves the chunks to a sweep. */
    void forget(Collection<BsonValue> ids) {
        ids.forEach(held::remove);
    }

    /** Deletes files, finished or not, with their chunks. */
    void delete(Collection<BsonValue> ids) throws SieveException {
        if (ids.isEmpty()) return;
        forget(ids);
        bucket.database.getOrRepeat(() -> {
            record(ids);
            bucket.files.deleteMany(among(ids));
            for (BsonValue id : ids) deleteChunks(id);
            return hasty.deleteMany(among(ids));
        });
    }

    /** Removes the leases that nobody has renewed for so long, and those of their chunks that belong to no file. */
    void sweep(Duration term) throws SieveException {
        Document expiry = new Document("$add", List.of("$" + RENEWED, term.toMillis()));
        Bson stale = expr(new Document("$lte", List.of(expiry, "$$NOW")));
        bucket.database.run(() -> leases.find(stale)
                .batchSize(IDS_PER_COMMAND)
                .forEach(lease -> revoke(lease.get(GridFile.ID, BsonNull.VALUE), stale)));
    }

    private void revoke(BsonValue id, Bson stale) {
        UpdateResult revoked = leases.updateOne(and(eq(id), stale), Updates.set(REVOKED, true));
        if (revoked.getMatchedCount() == 0) return;
        if (bucket.files.find(eq(id)).first() == null) deleteChunks(id);
        hasty.deleteOne(eq(id));
    }

    /** In slices, since the chunks of a huge file take longer to delete than the database may be silent. */
    private void deleteChunks(BsonValue id) {
        MongoCollection<BsonDocument> chunks = bucket.chunks.withWriteConcern(WriteConcern.W1);
        Bson ofFile = eq(Bucket.FILE_ID, id);
        for (long below = IDS_PER_COMMAND; ; below += IDS_PER_COMMAND) {
            Bson later = and(ofFile, gte(Bucket.INDEX, below));
            if (chunks.find(later).projection(Projections.include(Bucket.INDEX)).first() == null) break;
            chunks.deleteMany(and(ofFile, lt(Bucket.INDEX, below)));
        }
        chunks.deleteMany(ofFile);
    }

    private void renewHeld() {
        List<BsonValue> ids = List.copyOf(held);
        try {
            for (int from = 0; from < ids.size(); from += IDS_PER_COMMAND) {
                renew(ids.subList(from, Math.min(ids.size(), from + IDS_PER_COMMAND)));
            }
        } catch (SieveException e) {
            // There are eleven more tries within a term.
        }
    }

    private static Bson among(Collection<BsonValue> ids) {
        return in(GridFile.ID, ids);
    }

    @Override
    public void close() {
        renewals.shutdownNow();
    }
}
