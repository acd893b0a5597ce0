package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Updates.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.gridfs.GridFSBucket;
import com.mongodb.client.gridfs.GridFSBuckets;
import com.mongodb.client.gridfs.GridFSUploadStream;
import dev.sieve.BackendContract;
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Upload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.Test;

class MongoBackendTest extends BackendContract {
    private String uri;

    @Override
    protected Backend connect() throws Exception {
        if (uri == null) uri = Mongod.shared().newDatabase();
        return MongoBackend.open(uri, true);
    }

    private MongoBackend grid() {
        return (MongoBackend) backend;
    }

    private GridFSBucket bucketOf(MongoClient client) {
        return GridFSBuckets.create(client.getDatabase(new ConnectionString(uri).getDatabase()));
    }

    @Override
    protected FileInfo.Metadata storedMetadata(FileInfo.Metadata metadata) {
        return new FileInfo.Metadata(0600, metadata.modified());
    }

    @Override
    protected long heldBytes() {
        long bytes = 0;
        for (BsonDocument chunk : grid().bucket.chunks.find()) {
            bytes += chunk.getBinary("data").getData().length;
        }
        return bytes;
    }

    @Test
    void filesPassBothWaysWithTheDriversOwnGridFs() throws Exception {
        try (MongoClient client = MongoClients.create(uri);
                Backend largeChunks = MongoBackend.open(uri, true, 4 << 20)) {
            store(largeChunks, OnExists.REPLACE, "ours", seeded(LARGE));
            assertThat(grid().bucket.chunks.countDocuments()).isEqualTo(2);
            assertThat(bucketOf(client).openDownloadStream("ours").readAllBytes())
                    .isEqualTo(seeded(LARGE));

            for (int size : new int[] {1, 2, CHUNK + 3}) {
                bucketOf(client).uploadFromStream("theirs", new ByteArrayInputStream(seeded(size)));
            }
            bucketOf(client).uploadFromStream("../unsafe", new ByteArrayInputStream(seeded(1)));
        }
        assertThat(content("theirs")).isEqualTo(seeded(CHUNK + 3));
        assertThat(files(backend)).containsExactly("ours", "theirs");
        assertThat(stat("theirs").size()).isEqualTo(CHUNK + 3);

        backend.remove("theirs", stat("theirs"));
        assertThat(files(backend)).containsExactly("ours");
    }

    @Test
    void aFolderIsTheStartOfSomeNames() throws IOException {
        put("a.b", seeded(1));
        put("a/b/c", seeded(1));

        assertThat(stat("a").metadata()).isEqualTo(new FileInfo.Metadata(0700, METADATA.modified()));
        backend.remove("a/b/c", stat("a/b/c"));
        assertThat(backend.stat("a")).isNull();
        try (Backend home = backend.within("a", Cancellation.NEVER)) {
            assertThat(home.stat("").isFolder()).isTrue();
        }
    }

    @Test
    void aNameThatADiskOrBsonCouldNotHoldIsRefused() {
        assertThatThrownBy(() -> put("x".repeat(256), seeded(1))).hasMessageContaining("too long");
        assertThatThrownBy(() -> put("\udcff", seeded(1))).hasMessageContaining("not UTF-8");
    }

    @Test
    void anAdoptedFileGetsTheTime() throws IOException {
        put("f", seeded(1));
        Upload adopted = backend.adopt("f", stat("f"), new FileInfo.Metadata(0600, Instant.EPOCH));
        backend.commit(List.of(adopted), OnExists.REPLACE);

        assertThat(stat("f").modified()).isEqualTo(Instant.EPOCH);
    }

    @Test
    void oneCommitMayHoldANameTwice() throws IOException {
        for (OnExists rule : OnExists.values()) {
            String name = rule.name();
            backend.commit(List.of(arrive(backend, name, seeded(1)), arrive(backend, name, seeded(2))), rule);
            assertThat(content(name)).isEqualTo(seeded(rule == OnExists.KEEP ? 1 : 2));
        }
        assertThat(version("VERSION", 1)).isEqualTo(seeded(1));
        assertThat(heldBytes()).isEqualTo(6);
    }

    @Test
    void aTreeCostsFarFewerRoundTripsThanItHasFolders() throws IOException {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < 1200; i++) names.add("d" + (100 + i / 4) + "/f" + i % 4);
        try (MongoClient client = MongoClients.create(uri);
                Backend view = backend.within("home", Cancellation.NEVER)) {
            var database = client.getDatabase(new ConnectionString(uri).getDatabase());
            database.runCommand(new Document("profile", 2));
            List<Upload> uploads = new ArrayList<>();
            for (String name : names) {
                assertThat(view.stat(name)).isNull();
                uploads.add(arrive(view, name, seeded(1)));
            }
            view.commit(uploads, OnExists.REPLACE);
            assertThat(files(view)).isEqualTo(names);
            for (String name : names) assertThat(view.stat(name)).isNotNull();

            assertThat(database.getCollection("system.profile").countDocuments(eq("op", "query")))
                    .isBetween(1L, 40L);
        }
    }

    @Test
    void bothOfGridFssIndexesExistFromTheStart() {
        assertThat(grid().bucket.chunks.listIndexes().map(index -> index.getString("name")))
                .contains("files_id_1_n_1");
        assertThat(grid().bucket.files.listIndexes().map(index -> index.getString("name")))
                .contains("filename_1_uploadDate_1");
    }

    @Test
    void aMissingOrShortChunkIsAnErrorAndNeverAShorterFile() throws IOException {
        put("f", seeded(3 * CHUNK));

        grid().bucket.chunks.updateOne(eq("n", 2), set("data", new byte[1]));
        assertThatThrownBy(() -> content("f")).hasMessageContaining("chunk 2 in the database has the wrong length");
        grid().bucket.chunks.deleteOne(eq("n", 1));
        assertThatThrownBy(() -> content("f")).hasMessageContaining("lacks its chunk 1");
    }

    @Test
    void aServerWhoseClockIsBehindStillReplacesAFile() throws IOException {
        put("f", seeded(1));
        long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        grid().bucket.files.updateOne(eq("filename", "f"), set("uploadDate", new BsonDateTime(tomorrow)));

        put("f", seeded(2));

        assertThat(content("f")).isEqualTo(seeded(2));
    }

    @Test
    void aSweepTakesOnlyTheChunksOfAnExpiredLeaseAndTheirWriterFails() throws Exception {
        put("whole", seeded(9));
        // As after a crash between inserting a file and releasing its lease.
        grid().leases
                .take(grid().bucket.files.find().map(file -> file.get("_id")).into(new ArrayList<>()));
        Backend other = another();
        Upload stalled = arrive(other, "stalled", seeded(LARGE));
        try (MongoClient client = MongoClients.create(uri);
                GridFSUploadStream foreign = bucketOf(client).openUploadStream("foreign")) {
            foreign.write(seeded(CHUNK));

            grid().leases.sweep(Duration.ZERO);

            assertThat(heldBytes()).isEqualTo(9 + CHUNK);
        }
        assertThatThrownBy(() -> other.commit(List.of(stalled), OnExists.REPLACE))
                .isInstanceOf(SieveException.class)
                .hasMessageContaining("swept away");
        assertThat(files(backend)).containsExactly("foreign", "whole");
        assertThat(heldBytes()).isEqualTo(9 + CHUNK);
        assertThat(grid().bucket.database.collection("fs.leases").countDocuments())
                .isZero();
    }

    @Test
    void aFileOfThousandsOfChunksIsDeletedWhole() throws Exception {
        try (Backend tiny = MongoBackend.open(uri, true, 1)) {
            store(tiny, OnExists.REPLACE, "f", seeded(2500));
        }
        assertThat(content("f")).isEqualTo(seeded(2500));

        put("f", seeded(1));

        assertThat(heldBytes()).isEqualTo(1);
    }
}
