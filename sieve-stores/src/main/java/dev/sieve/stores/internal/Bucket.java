package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gt;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.not;
import static com.mongodb.client.model.Filters.type;
import static com.mongodb.client.model.Indexes.ascending;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.MongoCommandException;
import com.mongodb.ReadConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Sorts;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The two collections of GridFS's default bucket, and the questions that are asked about names. */
final class Bucket {
    static final String FILE_ID = "files_id";
    static final String INDEX = "n";
    static final String DATA = "data";

    /** Names are not unique in GridFS, but those of files that carry this flag are: two servers cannot both take one. */
    static final String CLAIMED = "claimed";

    /** Any name under a folder is below the folder's name followed by this. */
    private static final char AFTER_SLASH = '/' + 1;

    private static final Set<Integer> INDEX_EXISTS_OTHERWISE = Set.of(85, 86);
    private static final Bson NEWEST_FIRST = Sorts.descending(GridFile.UPLOADED, GridFile.ID);

    /** A list of names would match a query for any one of them. */
    private static final Bson ONE_NAME = not(type(GridFile.NAME, BsonType.ARRAY));

    final Database database;
    final MongoCollection<BsonDocument> files;
    final MongoCollection<BsonDocument> chunks;

    Bucket(Database database) {
        this(database, database.collection("fs.files"));
    }

    private Bucket(Database database, MongoCollection<BsonDocument> files) {
        this.database = database;
        this.files = files;
        chunks = database.collection("fs.chunks");
    }

    /** Returns a view without the files that a change of primary could still undo. It may lack the newest others. */
    Bucket durable() {
        return new Bucket(database, files.withReadConcern(ReadConcern.MAJORITY));
    }

    /** Says whether a name is one that a file here may have. BSON holds only UTF-8. */
    static boolean admits(String name) {
        return Names.fault(name) == null
                && !Names.isTooLong(name)
                && UTF_8.newEncoder().canEncode(name);
    }

    /** Returns the first name that comes after this one. None holds a NUL. */
    static String after(String name) {
        return name + (char) 1;
    }

    /** Returns the first name that comes after all of those in a folder. */
    static String beyond(String folder) {
        return folder + AFTER_SLASH;
    }

    void ensureIndexes() throws SieveException {
        ensure(chunks, ascending(FILE_ID, INDEX), new IndexOptions().unique(true));
        ensure(files, ascending(GridFile.NAME, GridFile.UPLOADED), new IndexOptions());
        Bson claimed = eq(CLAIMED, true);
        ensure(
                files,
                ascending(GridFile.NAME),
                new IndexOptions().name("claimed_names").unique(true).partialFilterExpression(claimed));
    }

    private void ensure(MongoCollection<BsonDocument> collection, Bson keys, IndexOptions options)
            throws SieveException {
        database.run(() -> {
            try {
                collection.createIndex(keys, options);
            } catch (MongoCommandException e) {
                if (!INDEX_EXISTS_OTHERWISE.contains(e.getErrorCode())) throw e;
            }
        });
    }

    /** Returns the file that a name means now. */
    @Nullable
    GridFile find(String name) throws SieveException {
        List<GridFile> newest = query(eq(GridFile.NAME, name), NEWEST_FIRST, 1);
        return newest.isEmpty() ? null : newest.get(0);
    }

    /** Returns, for each of the names that is in use, all of its files, the newest first. */
    Map<String, List<GridFile>> revisions(Collection<String> names) throws SieveException {
        Map<String, List<GridFile>> byName = new HashMap<>();
        for (GridFile file : query(in(GridFile.NAME, names), NEWEST_FIRST, 0)) {
            byName.computeIfAbsent(file.name(), name -> new ArrayList<>()).add(file);
        }
        return byName;
    }

    /** Returns those of the ids that a file has. */
    List<BsonValue> present(Collection<BsonValue> ids) throws SieveException {
        if (ids.isEmpty()) return List.of();
        return query(in(GridFile.ID, ids), NEWEST_FIRST, 0).stream()
                .map(GridFile::id)
                .toList();
    }

    /** Returns the files that the first names from {@code first} on mean, in order; fewer only at the end. */
    List<GridFile> from(String first, int limit) throws SieveException {
        List<GridFile> found = new ArrayList<>();
        Bson ahead = gte(GridFile.NAME, first);
        while (found.size() < limit) {
            int wanted = limit - found.size();
            // One more shows whether the last name has further files.
            List<GridFile> page = query(ahead, Sorts.ascending(GridFile.NAME), wanted + 1);
            boolean last = page.size() <= wanted;
            for (int i = 0, next; i < Math.min(wanted, page.size()); i = next) {
                String name = page.get(i).name();
                next = i + 1;
                while (next < page.size() && page.get(next).name().equals(name)) next++;
                GridFile file = next == i + 1 ? page.get(i) : find(name);
                if (file != null && admits(name)) found.add(file);
                ahead = gt(GridFile.NAME, name);
            }
            if (last) break;
        }
        return found;
    }

    private List<GridFile> query(Bson filter, Bson order, int limit) throws SieveException {
        return database.get(() -> files.find(and(filter, ONE_NAME))
                .sort(order)
                .limit(limit)
                .map(GridFile::read)
                .into(new ArrayList<>()));
    }
}
