package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.ReadConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.sieve.Mongod;
import dev.sieve.TransferReport;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two servers behind HAProxy on a replica set of three, with the configuration in examples/cluster. */
class ClusterTest {
    private static final Path EXAMPLE = Path.of("../examples/cluster").toAbsolutePath();

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<SieveProcess> servers = new ArrayList<>();

    @Test
    void aTransferOutlivesItsServerAndThenTheDatabasesPrimary() throws Exception {
        Mongod.assumeInstalled("haproxy");
        List<Mongod> members = startReplicaSet();
        String hosts = members.stream().map(Mongod::address).collect(Collectors.joining(","));
        SealingSite site = new SealingSite(rig, "mongodb://" + hosts + "/archive?replicaSet=rs0");
        startServers(site);

        // New sessions take turns, and one whose channels parted would be refused.
        Path letter = rig.write("letter", "public <$S>secret<$E> ".repeat(1000));
        for (String name : List.of("first", "second")) {
            site.exits(0, "send", letter, site.at(name), "--marked", "--secure-channels", 3, "--plain-channels", 2);
        }
        Rig.await("both sessions have ended", () -> events(0, "session-end") == 1 && events(1, "session-end") == 1);

        Path file = rig.write("large", Rig.randomBytes(1, 12 << 20));
        TransferReport report = send(site, file, "moved", () -> {
            awaitChunks(site.location, 3);
            servers.get(events(0, "session-start") == 2 ? 0 : 1).close();
            assertThat(site.names()).containsExactly("client/first.age", "client/second.age");
        });
        assertThat(report.bytes()).isGreaterThan(Files.size(file));
        assertThat(site.plain("client/moved.age")).isEqualTo(Files.readAllBytes(file));

        long chunks = awaitChunks(site.location, 0);
        send(site, file, "elected", () -> {
            awaitChunks(site.location, chunks + 1);
            members.get(0).kill();
        });
        assertThat(site.plain("client/elected.age")).isEqualTo(Files.readAllBytes(file));
        assertThat(site.plain("client/first.age")).isEqualTo(Files.readAllBytes(letter));
    }

    private TransferReport send(SealingSite site, Path file, String name, SealingSite.Step fault) throws IOException {
        TransferReport report = rig.client(
                        site.port,
                        client -> client.secureChannels(3).retries(5).listener(SealingSite.after(6 << 20, fault)))
                .send(file, name);
        assertThat(report.files()).isEqualTo(1);
        return report;
    }

    /** Waits until a majority holds so many chunks, and returns how many it does. */
    static long awaitChunks(String uri, long least) throws Exception {
        try (MongoClient client = MongoClients.create(uri)) {
            MongoCollection<Document> chunks = client.getDatabase(new ConnectionString(uri).getDatabase())
                    .getCollection("fs.chunks")
                    .withReadConcern(ReadConcern.MAJORITY);
            Rig.await("chunks arrive", () -> chunks.countDocuments() >= least);
            return chunks.countDocuments();
        }
    }

    /** The first member is the primary. Elections are quicker than by default, to save the test's time. */
    private List<Mongod> startReplicaSet() throws Exception {
        List<Mongod> members = new ArrayList<>();
        List<Document> described = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            members.add(rig.own(Mongod.start("--replSet", "rs0", "--oplogSize", "100")));
            described.add(new Document("_id", i)
                    .append("host", members.get(i).address())
                    .append("priority", i == 0 ? 2 : 1));
        }
        Document settings = new Document("electionTimeoutMillis", 1500).append("heartbeatIntervalMillis", 200);
        Document config =
                new Document("_id", "rs0").append("members", described).append("settings", settings);
        try (MongoClient first =
                MongoClients.create("mongodb://" + members.get(0).address() + "/?directConnection=true")) {
            MongoDatabase admin = first.getDatabase("admin");
            admin.runCommand(new Document("replSetInitiate", config));
            Rig.await(
                    "it is the primary",
                    () -> admin.runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary"));
        }
        return members;
    }

    private void startServers(SealingSite site) throws Exception {
        ProcessBuilder haproxy = new ProcessBuilder(
                        "haproxy", "-db", "-f", EXAMPLE.resolve("haproxy.cfg").toString())
                .redirectErrorStream(true)
                .redirectOutput(rig.root().resolve("haproxy.log").toFile());
        Map<String, String> addresses = haproxy.environment();
        for (int i = 0; i < 2; i++) {
            Path home = Files.createDirectory(rig.root().resolve("server" + i));
            Files.copy(rig.keystore("server"), home.resolve("server.p12"));
            Files.writeString(
                    home.resolve("recipients.txt"), site.key.recipient().toString());
            Path config = Files.copy(EXAMPLE.resolve("server.yaml"), home.resolve("server.yaml"));
            String advertised = "127.0.0.1:" + Mongod.freePort();
            addresses.put("ADVERTISED_" + (i + 1), advertised);
            servers.add(SieveProcess.start(
                    rig,
                    "serve",
                    site.location,
                    "--config",
                    config,
                    "--advertise",
                    advertised,
                    "--listen",
                    "127.0.0.1:0"));
        }
        for (int i = 0; i < 2; i++) {
            addresses.put("SERVER_" + (i + 1), "127.0.0.1:" + servers.get(i).port());
        }
        site.port = Mongod.freePort();
        addresses.put("ENTRY", "127.0.0.1:" + site.port);
        Process proxy = haproxy.start();
        rig.own(() -> proxy.destroyForcibly().onExit().join());
        Rig.await("HAProxy listens", () -> {
            assertThat(proxy.isAlive())
                    .as(Files.readString(rig.root().resolve("haproxy.log")))
                    .isTrue();
            try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), site.port)) {
                return probe.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
    }

    private long events(int server, String event) throws IOException {
        return Files.readAllLines(rig.root().resolve("server" + server + "/audit.jsonl")).stream()
                .filter(line -> line.contains("\"" + event + "\""))
                .count();
    }
}
