package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.MongoCommandException;
import com.mongodb.ReadConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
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
import java.util.concurrent.FutureTask;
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
        EncryptingSite site = new EncryptingSite(rig, "mongodb://" + hosts + "/archive?replicaSet=rs0");
        startServers(site);

        // New sessions take turns, and one whose channels parted would be refused.
        Path letter = rig.write("letter", "public <$S>secret<$E> ".repeat(1000));
        for (String name : List.of("first", "second")) {
            site.exits(0, "send", letter, site.at(name), "--marked", "--secure-channels", 3, "--plain-channels", 2);
        }
        Rig.await("both sessions have ended", () -> events(0, "session-end") == 1 && events(1, "session-end") == 1);

        Path file = rig.write("large", Rig.randomBytes(1, 24 << 20));
        TransferReport report = send(site, file, "moved", () -> {
            awaitChunks(site.location, 3);
            servers.get(events(0, "session-start") == 2 ? 0 : 1).close();
            assertThat(site.names()).containsExactly("client/first.age", "client/second.age");
        });
        assertThat(report.bytes()).isGreaterThan(Files.size(file));
        assertThat(site.plain("client/moved.age")).isEqualTo(Files.readAllBytes(file));

        long chunks = awaitChunks(site.location, 0);
        FutureTask<Void> election = new FutureTask<>(() -> {
            electOneOf(members.subList(1, 3));
            return null;
        });
        send(site, file, "elected", () -> {
            awaitChunks(site.location, chunks + 1);
            members.get(0).kill();
            new Thread(election).start();
        });
        election.get();
        assertThat(site.plain("client/elected.age")).isEqualTo(Files.readAllBytes(file));
        assertThat(site.plain("client/first.age")).isEqualTo(Files.readAllBytes(letter));
    }

    private TransferReport send(EncryptingSite site, Path file, String name, EncryptingSite.Step fault)
            throws IOException {
        TransferReport report = rig.client(
                        site.port,
                        client -> client.secureChannels(3).retries(5).listener(EncryptingSite.after(14 << 20, fault)))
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

    /** The first member is the primary. Only the test calls elections, so a busy member does not pass for dead. */
    private List<Mongod> startReplicaSet() throws Exception {
        List<Mongod> members = new ArrayList<>();
        List<Document> described = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            members.add(rig.own(Mongod.start("--replSet", "rs0", "--oplogSize", "100")));
            described.add(new Document("_id", i).append("host", members.get(i).address()));
        }
        Document settings = new Document("electionTimeoutMillis", 600_000).append("heartbeatIntervalMillis", 200);
        Document config =
                new Document("_id", "rs0").append("members", described).append("settings", settings);
        command(members.get(0), new Document("replSetInitiate", config));
        electOneOf(members.subList(0, 1));
        return members;
    }

    /** A candidate loses while it is behind another member, or the others are not ready to vote. */
    private static void electOneOf(List<Mongod> candidates) throws Exception {
        Rig.await(
                "a candidate wins",
                () -> candidates.stream().anyMatch(candidate -> {
                    try {
                        command(candidate, new Document("replSetStepUp", 1));
                        return true;
                    } catch (MongoCommandException lost) {
                        return false;
                    }
                }));
    }

    private static void command(Mongod member, Document command) {
        try (MongoClient client = MongoClients.create("mongodb://" + member.address() + "/?directConnection=true")) {
            client.getDatabase("admin").runCommand(command);
        }
    }

    private void startServers(EncryptingSite site) throws Exception {
        ProcessBuilder haproxy = new ProcessBuilder(
                        "haproxy", "-db", "-f", EXAMPLE.resolve("haproxy.cfg").toString())
                .redirectErrorStream(true)
                .redirectOutput(rig.root().resolve("haproxy.log").toFile());
        Map<String, String> addresses = haproxy.environment();
        int[] advertisedPorts = {rig.reservePort(), rig.reservePort()};
        for (int i = 0; i < 2; i++) {
            Path home = Files.createDirectory(rig.root().resolve("server" + i));
            Files.copy(rig.keystore("server"), home.resolve("server.p12"));
            Files.writeString(
                    home.resolve("recipients.txt"), site.key.recipient().toString());
            Path config = Files.copy(EXAMPLE.resolve("server.yaml"), home.resolve("server.yaml"));
            String advertised = "127.0.0.1:" + advertisedPorts[i];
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
                    "127.0.0.1:" + rig.reservePort()));
        }
        for (int i = 0; i < 2; i++) {
            addresses.put("SERVER_" + (i + 1), "127.0.0.1:" + servers.get(i).port());
        }
        site.port = rig.reservePort();
        addresses.put("ENTRY", "127.0.0.1:" + site.port);
        Process proxy = haproxy.start();
        rig.own(() -> proxy.destroyForcibly().onExit().join());
        Rig.await("HAProxy listens", () -> {
            assertThat(proxy.isAlive())
                    .as(Files.readString(rig.root().resolve("haproxy.log")))
                    .isTrue();
            // It binds this port last. At the entry, a probe would take one of the servers' turns.
            try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), advertisedPorts[1])) {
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
