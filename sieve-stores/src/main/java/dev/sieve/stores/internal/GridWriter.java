package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoWriteException;
import com.mongodb.client.model.Updates;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
 * One request's writes. Chunks reach a majority of the replica set before their file's document is inserted, so no
 * change of primary can leave a file without them. Each such wait is shared by a batch, which the driver's own upload
 * stream cannot do. One thread may add chunks while another commits. After a failure, nothing more is written.
 */
final class GridWriter {
    private static final int BATCH_BYTES = 4 << 20;

    private final Bucket bucket;
    private final Leases leases;

    // Guarded by this.
    private final List<BsonDocument> batch = new ArrayList<>();
    private final Set<BsonValue> unleased = new HashSet<>();
    private int batchBytes;

    private volatile @Nullable SieveException failure;

    GridWriter(Bucket bucket, Leases leases) {
        this.bucket = bucket;
        this.leases = leases;
    }

    /** Returns the id of a new file, which must be published or discarded. */
    synchronized BsonValue start() {
        BsonValue id = new BsonObjectId();
        unleased.add(id);
        return id;
    }

    /** Takes over the array. */
    synchronized void add(BsonValue id, int index, byte[] data) throws SieveException {
        batch.add(new BsonDocument(Bucket.FILE_ID, id)
                .append(Bucket.INDEX, new BsonInt32(index))
                .append(Bucket.DATA, new BsonBinary(data)));
        batchBytes += data.length;
        if (batchBytes >= BATCH_BYTES) flush();
    }

    /** Leases the files that have started, and returns when all chunks so far are durable. */
    synchronized void flush() throws SieveException {
        if (failure != null) throw failure;
        List<BsonValue> ids = List.copyOf(unleased);
        unleased.clear();
        try {
            leases.take(ids);
            if (!batch.isEmpty()) bucket.database.run(() -> bucket.chunks.insertMany(batch));
        } catch (SieveException e) {
            failure = e;
            throw e;
        }
        batch.clear();
        batchBytes = 0;
    }

    /** Gives up a file. If the database is lost, a sweep will remove its chunks. */
    synchronized void discard(BsonValue id) {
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

    /** Names files whose chunks have been flushed, and returns the ids of those that gave way to an old file. */
    List<BsonValue> publish(List<GridFile> files, OnExists rule) throws SieveException {
        List<BsonValue> ids = files.stream().map(GridFile::id).toList();
        List<String> names = files.stream().map(GridFile::name).toList();
        try {
            if (!leases.renew(ids)) {
                leases.delete(ids);
                throw sweptAway();
            }
            Map<String, List<GridFile>> before = bucket.revisions(names);
            List<BsonValue> refused = List.of();
            if (rule == OnExists.KEEP) refused = claim(files, before.keySet());
            else insertAsNewest(files, before);
            boolean whole = confirm(ids);
            if (rule != OnExists.KEEP) retireAllButNewest(names, rule);
            if (!whole) throw sweptAway();
            return refused;
        } catch (SieveException e) {
            failure = e;
            leases.forget(ids);
            throw e;
        }
    }

    /** Inserts the files whose names are free. It deletes the others, and returns their ids. */
    private List<BsonValue> claim(List<GridFile> files, Set<String> taken) throws SieveException {
        List<BsonValue> refused = new ArrayList<>();
        for (GridFile file : files) {
            BsonDocument document = file.write().append(Bucket.CLAIMED, BsonBoolean.TRUE);
            if (taken.contains(file.name()) || !unlessTaken(() -> bucket.files.insertOne(document))) {
                refused.add(file.id());
            }
        }
        leases.delete(refused);
        return refused;
    }

    /** The new file comes before the old one goes, so the name is never without one. */
    private void insertAsNewest(List<GridFile> files, Map<String, List<GridFile>> before) throws SieveException {
        Map<String, Long> newestMillis = new HashMap<>();
        before.forEach((name, old) -> newestMillis.put(name, old.get(0).uploadedMillis()));
        List<BsonDocument> documents = new ArrayList<>();
        for (GridFile file : files) {
            // It must sort after the file that it replaces, even if another server's clock is ahead of ours.
            long millis = newestMillis.merge(file.name(), file.uploadedMillis(), (old, now) -> Math.max(old + 1, now));
            documents.add(file.uploadedAt(millis).write());
        }
        bucket.database.run(() -> bucket.files.insertMany(documents));
    }

    /**
     * Withdraws the inserted files whose chunks a sweep may have taken, and says whether there were none. The others
     * must stay, since a rival may already have removed what they replace.
     */
    private boolean confirm(List<BsonValue> ids) throws SieveException {
        // A lease also ends when a rival replaces its file, but then the file has gone first.
        List<BsonValue> swept = bucket.present(leases.lapsed(ids));
        leases.delete(swept);
        leases.release(ids);
        return swept.isEmpty();
    }

    private static SieveException sweptAway() {
        return new SieveException(
                SieveException.Kind.STORAGE,
                "the database lost or swept away a file that was still arriving; run it again");
    }

    /** Servers that store one name at once agree on which file is the newest, so none of them removes that. */
    private void retireAllButNewest(List<String> names, OnExists rule) throws SieveException {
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
            String name = Names.versionOf(old.name(), number);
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
}
