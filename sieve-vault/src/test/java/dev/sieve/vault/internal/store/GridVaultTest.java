package dev.sieve.vault.internal.store;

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
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.transfer.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class GridVaultTest extends StoreContract {
    private String uri;

    @Override
    VaultStore connect(VaultStore.Access access) throws Exception {
        if (uri == null) uri = Mongod.shared().newDatabase();
        return VaultStore.mongo(uri, access);
    }

    private GridVault grid() {
        return (GridVault) store;
    }

    private GridFSBucket bucketOf(MongoClient client) {
        return GridFSBuckets.create(client.getDatabase(new ConnectionString(uri).getDatabase()));
    }

    @Override
    long heldBytes() {
        long bytes = 0;
        for (BsonDocument chunk : grid().bucket.chunks.find()) {
            bytes += chunk.getBinary("data").getData().length;
        }
        return bytes;
    }

    @Test
    void filesPassBothWaysWithTheDriversOwnGridFs() throws Exception {
        try (MongoClient client = MongoClients.create(uri);
                VaultStore largeChunks = VaultStore.mongo(uri, VaultStore.Access.WRITE, 4 << 20)) {
            largeChunks.put("ours", Channels.newChannel(new ByteArrayInputStream(seeded(LARGE))));
            assertThat(grid().bucket.chunks.countDocuments()).isEqualTo(2);
            assertThat(bucketOf(client).openDownloadStream("ours").readAllBytes())
                    .isEqualTo(seeded(LARGE));

            for (int size : new int[] {1, 2, CHUNK + 3}) {
                bucketOf(client).uploadFromStream("theirs", new ByteArrayInputStream(seeded(size)));
            }
            bucketOf(client).uploadFromStream("../unsafe", new ByteArrayInputStream(seeded(1)));
        }
        assertThat(content("theirs")).isEqualTo(seeded(CHUNK + 3));
        assertThat(names(store.list("", 1))).containsExactly("ours");
        assertThat(store.list("ours", 5)).singleElement().matches(each -> each.size() == CHUNK + 3);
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
        Store inbox = inbox(another(VaultStore.Access.WRITE), OnExists.REPLACE);
        Store.Incoming stalled = arrive(inbox, "stalled", seeded(LARGE));
        try (MongoClient client = MongoClients.create(uri);
                GridFSUploadStream foreign = bucketOf(client).openUploadStream("foreign")) {
            foreign.write(seeded(CHUNK));

            grid().leases.sweep(Duration.ZERO);

            assertThat(heldBytes()).isEqualTo(9 + CHUNK);
        }
        stalled.publish();
        assertThatThrownBy(inbox::sync).isInstanceOf(SieveException.class).hasMessageContaining("swept away");
        assertThat(names(store.list("", 10))).containsExactly("foreign", "whole");
        assertThat(heldBytes()).isEqualTo(9 + CHUNK);
        assertThat(grid().bucket.database.collection("fs.leases").countDocuments())
                .isZero();
    }

    @Test
    void aFileOfThousandsOfChunksIsDeletedWhole() throws Exception {
        try (VaultStore tiny = VaultStore.mongo(uri, VaultStore.Access.WRITE, 1)) {
            tiny.put("f", Channels.newChannel(new ByteArrayInputStream(seeded(2500))));
        }
        assertThat(content("f")).isEqualTo(seeded(2500));

        put("f", seeded(1));

        assertThat(heldBytes()).isEqualTo(1);
    }
}
