package dev.sieve.vault.internal.store;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoWriteException;
import com.mongodb.client.model.Updates;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.folder.Placement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * One request's writes, on its own thread. Chunks reach a majority of the replica set before their file's document is
 * inserted, so no change of primary can leave a file without them. Each such wait is shared by a batch, which the
 * driver's own upload stream cannot do. Failure sticks: after it, nothing more is published.
 */
final class GridWriter {
    private static final int BATCH_BYTES = 4 << 20;

    private final Bucket bucket;
    private final Leases leases;
    private final OnExists rule;

    private final List<BsonDocument> batch = new ArrayList<>();
    private final Set<BsonValue> unleased = new HashSet<>();
    /** The files that wait for the next commit, by name. */
    private final Map<String, GridFile> finished = new LinkedHashMap<>();

    private int batchBytes;
    private @Nullable SieveException failure;

    private interface Step {
        boolean run() throws SieveException;
    }

    GridWriter(Bucket bucket, Leases leases, OnExists rule) {
        this.bucket = bucket;
        this.leases = leases;
        this.rule = rule;
    }

    /** Returns the id of a new file, which must be published or discarded. */
    BsonValue start() {
        BsonValue id = new BsonObjectId();
        unleased.add(id);
        return id;
    }

    /** Takes over the array. */
    void add(BsonValue id, int index, byte[] data) throws SieveException {
        batch.add(new BsonDocument(Bucket.FILE_ID, id)
                .append(Bucket.INDEX, new BsonInt32(index))
                .append(Bucket.DATA, new BsonBinary(data)));
        batchBytes += data.length;
        if (batchBytes >= BATCH_BYTES) attempt(this::flush);
    }

    /** Says whether the file will have its name after the next commit; if not, the rule keeps another. */
    boolean publish(GridFile file) throws SieveException {
        if (finished.containsKey(file.name())) commit();
        finished.put(file.name(), file);
        // The sender must hear which of two rivals won, so that cannot wait.
        return rule != OnExists.KEEP || attempt(this::claim);
    }

    void commit() throws SieveException {
        if (!finished.isEmpty()) attempt(this::replace);
    }

    /** Gives up a file. If the database is lost, a sweep will remove its chunks. */
    void discard(BsonValue id) {
        batch.removeIf(chunk -> id.equals(chunk.get(Bucket.FILE_ID)));
        if (unleased.remove(id)) return;
        leases.forget(List.of(id));
        if (failure != null) return;
        try {
            leases.delete(List.of(id));
        } catch (SieveException e) {
            failure = e;
        }
    }

    private boolean attempt(Step step) throws SieveException {
        try {
            if (failure != null) throw failure;
            return step.run();
        } catch (SieveException e) {
            failure = e;
            leases.forget(finishedIds());
            finished.clear();
            throw e;
        }
    }

    private boolean flush() throws SieveException {
        List<BsonValue> ids = List.copyOf(unleased);
        unleased.clear();
        leases.take(ids);
        if (!batch.isEmpty()) bucket.database.run(() -> bucket.chunks.insertMany(batch));
        batch.clear();
        batchBytes = 0;
        return true;
    }

    /** Inserts the one finished file unless its name is taken, and says whether it did. */
    private boolean claim() throws SieveException {
        GridFile file = finished.values().iterator().next();
        boolean won = bucket.find(file.name()) == null;
        if (won) {
            prepare();
            BsonDocument document = file.write().append(Bucket.CLAIMED, BsonBoolean.TRUE);
            won = unlessTaken(() -> bucket.files.insertOne(document));
        }
        if (!won) discard(file.id());
        else if (!confirm()) throw sweptAway();
        finished.clear();
        return won;
    }

    /** The new file comes before the old one goes, so the name is never without one. */
    private boolean replace() throws SieveException {
        prepare();
        List<String> names = List.copyOf(finished.keySet());
        Map<String, List<GridFile>> before = bucket.revisions(names);
        List<BsonDocument> documents = new ArrayList<>();
        for (GridFile file : finished.values()) {
            List<GridFile> old = before.get(file.name());
            // It must sort after the file that it replaces, even if another server's clock is ahead of ours.
            long earliest = old == null ? 0 : old.get(0).uploadedMillis() + 1;
            documents.add(
                    file.uploadedAt(Math.max(earliest, file.uploadedMillis())).write());
        }
        bucket.database.run(() -> bucket.files.insertMany(documents));
        boolean whole = confirm();
        finished.clear();
        retireAllButNewest(names);
        if (!whole) throw sweptAway();
        return true;
    }

    private void prepare() throws SieveException {
        flush();
        if (leases.renew(finishedIds())) return;
        leases.delete(finishedIds());
        throw sweptAway();
    }

    /**
     * Withdraws the inserted files whose chunks a sweep may have taken, and says whether there were none. The others
     * must stay, since a rival may already have removed what they replace.
     */
    private boolean confirm() throws SieveException {
        // A lease also ends when a rival replaces its file, but then the file has gone first.
        List<BsonValue> swept = bucket.present(leases.lapsed(finishedIds()));
        leases.delete(swept);
        leases.release(finishedIds());
        return swept.isEmpty();
    }

    private static SieveException sweptAway() {
        return new SieveException(
                SieveException.Kind.STORAGE,
                "the database lost or swept away a file that was still arriving; run it again");
    }

    /** Servers that store one name at once agree on which file is the newest, so none of them removes that. */
    private void retireAllButNewest(List<String> names) throws SieveException {
        List<BsonValue> superseded = new ArrayList<>();
        for (List<GridFile> revisions : bucket.revisions(names).values()) {
            for (int i = revisions.size() - 1; i > 0; i--) {
                if (rule == OnExists.VERSION) keepVersion(revisions.get(i));
                else superseded.add(revisions.get(i).id());
            }
        }
        leases.delete(superseded);
    }

    private void keepVersion(GridFile old) throws SieveException {
        for (int number = 1; ; number++) {
            String name = Placement.versionOf(old.name(), number);
            Bson unmoved = and(eq(old.id()), eq(GridFile.NAME, old.name()));
            Bson rename = Updates.combine(Updates.set(GridFile.NAME, name), Updates.set(Bucket.CLAIMED, true));
            if (bucket.find(name) == null && unlessTaken(() -> bucket.files.updateOne(unmoved, rename))) return;
        }
    }

    /** Says whether a write succeeded, or found its name claimed. */
    private boolean unlessTaken(Runnable write) throws SieveException {
        return bucket.database.get(() -> {
            try {
                write.run();
                return true;
            } catch (MongoWriteException e) {
                if (e.getError().getCategory() == ErrorCategory.DUPLICATE_KEY) return false;
                throw e;
            }
        });
    }

    private List<BsonValue> finishedIds() {
        return finished.values().stream().map(GridFile::id).toList();
    }
}
