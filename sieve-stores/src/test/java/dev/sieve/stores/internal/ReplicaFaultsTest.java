package dev.sieve.stores.internal;

import static dev.sieve.BackendContract.arrive;
import static dev.sieve.BackendContract.files;
import static dev.sieve.BackendContract.read;
import static dev.sieve.BackendContract.seeded;
import static dev.sieve.BackendContract.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Upload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commits on a replica set, which mongod's own fail points hold up or break at an exact step. */
@Timeout(60)
class ReplicaFaultsTest {
    private static Mongod mongod;
    private static MongoClient client;

    private String uri;
    private MongoBackend backend;

    @BeforeAll
    static void startReplicaSet() throws Exception {
        mongod = Mongod.start("--replSet", "rs0", "--oplogSize", "50", "--setParameter", "enableTestCommands=1");
        client = MongoClients.create("mongodb://" + mongod.address() + "/?directConnection=true");
        admin("{replSetInitiate: {_id: 'rs0', members: [{_id: 0, host: '%s'}]}}".formatted(mongod.address()));
        while (!admin("{hello: 1}").getBoolean("isWritablePrimary")) Thread.sleep(20);
    }

    @AfterAll
    static void stopReplicaSet() {
        if (client != null) client.close();
        if (mongod != null) mongod.close();
    }

    @BeforeEach
    void open() throws SieveException {
        uri = mongod.newDatabase();
        backend = MongoBackend.open(uri, true);
    }

    @AfterEach
    void mend() {
        admin("{configureFailPoint: 'failCommand', mode: 'off'}");
        admin("{configureFailPoint: 'disableSnapshotting', mode: 'off'}");
        backend.close();
    }

    @Test
    void aRivalThatReplacesOneFileOfACommitCostsItNoOther() throws Exception {
        try (Backend slow = MongoBackend.open(uri + "?appName=slow", true)) {
            List<Upload> uploads = List.of(arrive(slow, "contested", seeded(1)), arrive(slow, "other", seeded(1)));
            failOnce(
                    "leases",
                    "failCommands: ['find', 'delete'], appName: 'slow', blockConnection: true, blockTimeMS: 700");
            FutureTask<Boolean> commit = new FutureTask<>(() -> {
                slow.commit(uploads, OnExists.REPLACE);
                return true;
            });
            new Thread(commit).start();
            while (backend.stat("contested") == null) Thread.sleep(5);
            store(backend, OnExists.REPLACE, "contested", seeded(2));
            commit.get();
        }
        assertThat(files(backend)).containsExactly("contested", "other");
        assertThat(backend.stat("contested").size()).isEqualTo(2);
    }

    @Test
    void aFileThatIsSweptAsItIsInsertedIsWithdrawn() throws Exception {
        Upload upload = arrive(backend, "f", seeded(1));
        int entered = failOnce("files", "failCommands: ['insert'], blockConnection: true, blockTimeMS: 700");
        FutureTask<Boolean> sweep = new FutureTask<>(() -> {
            admin("{waitForFailPoint: 'failCommand', timesEntered: %d, maxTimeMS: 30000}".formatted(entered + 1));
            backend.leases.sweep(Duration.ZERO);
            return true;
        });
        new Thread(sweep).start();
        try {
            backend.commit(List.of(upload), OnExists.REPLACE);
            // The sweep came too late to matter.
            assertThat(read(backend.open("f"), 0, 1)).isEqualTo(seeded(1));
        } catch (SieveException swept) {
            assertThat(swept).hasMessageContaining("swept away");
            assertThat(files(backend)).isEmpty();
        }
        sweep.get();
    }

    @Test
    void aFileThatNoMajorityHasDoesNotPassForStored() throws Exception {
        admin("{configureFailPoint: 'disableSnapshotting', mode: 'alwaysOn'}");
        GridFile unconfirmed = new GridFile(new BsonObjectId(), "f", 0, 1, 0, Instant.EPOCH);
        backend.bucket.files.withWriteConcern(WriteConcern.W1).insertOne(unconfirmed.write());
        assertThat(backend.stat("f")).isNull();
    }

    @Test
    void aMissingMajorityIsNamed() {
        failOnce("chunks", "failCommands: ['insert'], writeConcernError: {code: 64, errmsg: 'timed out'}");
        assertThatThrownBy(() -> store(backend, OnExists.REPLACE, "f", seeded(1)))
                .hasMessageContaining("no majority");
    }

    @Test
    void aFileIsStoredEvenIfItsLeaseCannotBeEnded() throws Exception {
        failOnce("leases", "failCommands: ['delete'], closeConnection: true");
        store(backend, OnExists.REPLACE, "f", seeded(1));
        assertThat(files(backend)).containsExactly("f");
    }

    @ParameterizedTest
    @CsvSource({"files, closeConnection: true", "chunks, errorCode: 10107", "files, errorCode: 11602"})
    void aReplacementOutlivesAChangeOfPrimary(String collection, String how) throws Exception {
        store(backend, OnExists.REPLACE, "f", seeded(1));
        failOnce(collection, "failCommands: ['delete'], " + how);
        store(backend, OnExists.REPLACE, "f", seeded(2));
        assertThat(backend.bucket.files.countDocuments()).isEqualTo(1);
        assertThat(backend.bucket.chunks.countDocuments()).isEqualTo(1);
    }

    @Test
    void aRenewalOutlivesAChangeOfPrimary() throws Exception {
        List<BsonValue> ids = List.of(new BsonObjectId());
        backend.leases.take(ids);
        failOnce("leases", "failCommands: ['update'], closeConnection: true");
        assertThat(backend.leases.renew(ids)).isTrue();
    }

    /** Returns how often the fail point was entered before. */
    private int failOnce(String collection, String how) {
        String namespace = uri.substring(uri.lastIndexOf('/') + 1) + ".fs." + collection;
        String command = "{configureFailPoint: 'failCommand', mode: {times: 1}, data: {namespace: '%s', %s}}";
        return admin(command.formatted(namespace, how))
                .get("count", Number.class)
                .intValue();
    }

    private static Document admin(String command) {
        return client.getDatabase("admin").runCommand(Document.parse(command));
    }
}
