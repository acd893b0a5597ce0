package dev.sieve.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sieve.BackendContract;
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.cli.Cli;
import dev.sieve.cli.options.StoreLocation;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.vault.internal.age.X25519Identity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;

/** What only a database has: its own tools, its users, and outages. */
class MongoTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void filesPassBothWaysWithMongofilesAndAge() throws Exception {
        Mongod.assumeInstalled("mongofiles");
        Mongod.assumeInstalled("age");
        EncryptingSite site = new EncryptingSite(rig, EncryptingSite.Kind.DATABASE).serve(server -> server);
        Path key = Files.writeString(rig.root().resolve("key"), site.key.exposeText() + "\n");
        Path file = rig.write("in/f", Rig.randomBytes(1, 700_000));
        site.sendAll();
        site.sendAll("--checksum");
        String database = Names.last(site.location); // mongofiles ignores the one in the URI.

        run("mongofiles", "--uri", site.location, "--db", database, "get", "in/f.age", "--local", "ours.age");
        run("age", "-d", "-i", key, "-o", "ours", "ours.age");
        assertThat(rig.root().resolve("ours")).hasSameBinaryContentAs(file);

        run("age", "-r", site.key.recipient(), "-o", "theirs.age", file);
        run("mongofiles", "--uri", site.location, "--db", database, "put", "theirs.age");
        Path fetched = rig.root().resolve("fetched.age");
        site.exits(0, "get", site.at("theirs.age"), fetched);
        assertThat(Cli.run(rig, "vault", "decrypt", fetched, "-i", key, "-o", "-")
                        .rawOut())
                .isEqualTo(Files.readAllBytes(file));
    }

    @Test
    void aLostDatabaseGivesExit7AndTheServerRecoversWhenItReturns() throws Exception {
        // The driver needs time to learn why nobody answers, so this waits beside the rest.
        String down = "mongodb://127.0.0.1:" + rig.reservePort() + "/db?serverSelectionTimeoutMS=5000";
        FutureTask<Finished> starting = new FutureTask<>(() -> Cli.run(
                rig,
                "serve",
                down,
                "--keys",
                rig.keystore("server"),
                "--listen",
                "127.0.0.1:0",
                "--encrypt-to",
                X25519Identity.generate().recipient()));
        new Thread(starting).start();
        Mongod mongod = rig.own(Mongod.start());
        String uri = mongod.newDatabase();
        EncryptingSite site = impatientSite(uri).serve(server -> server);
        rig.write("before", "acknowledged");
        site.sendAll();
        Path file = rig.write("during", Rig.randomBytes(2, 20 << 20));
        SieveClient client = rig.client(
                site.port,
                builder -> builder.listener(EncryptingSite.after(14 << 20, () -> {
                    ClusterTest.awaitChunks(uri, 2);
                    mongod.kill();
                })));

        assertThatThrownBy(() -> client.send(file, ""))
                .isInstanceOfSatisfying(
                        SieveException.class,
                        lost -> assertThat(lost.kind().exitCode()).isEqualTo(7));
        assertThat(site.exits(7, "send", file, site.at(""), "--remove-source-files")
                        .err())
                .contains("the database cannot be reached")
                .hasLineCount(1);
        site.exits(7, "ls", site.at(""));
        Finished start = starting.get();
        assertThat(start.exitCode()).as("%s", start).isEqualTo(7);
        assertThat(start.err()).contains("connection refused");

        mongod.restart();
        Rig.await(
                "the server finds the database",
                () -> Cli.run(rig, "ls", site.at(""), "--keys", rig.keystore("client"))
                                .exitCode()
                        == 0);

        assertThat(site.names()).containsExactly("before.age");
        assertThat(site.sendAll()).containsExactly("during");
        assertThat(site.plain("before.age")).asString(UTF_8).isEqualTo("acknowledged");
        assertThat(site.plain("during.age")).isEqualTo(Files.readAllBytes(file));
    }

    @Test
    void aPasswordComesFromTheEnvironmentOrAFileAndAReaderNeedsNoRightToWrite() throws Exception {
        Mongod mongod = rig.own(Mongod.start("--auth"));
        String password = "p@ss: w/+%rd é";
        Map<String, String> environment = Map.of("SIEVE_STORE_PASSWORD", password);
        Path passwordFile = Files.writeString(rig.root().resolve("password"), "\ufeff" + password + "\r\n");
        try (MongoClient first = MongoClients.create("mongodb://" + mongod.address());
                MongoClient admin = MongoClients.create("mongodb://admin:throwaway@" + mongod.address())) {
            first.getDatabase("admin").runCommand(user("admin", "throwaway", "root"));
            admin.getDatabase("db").runCommand(user("writer", password, "readWrite"));
            admin.getDatabase("db").runCommand(user("reader", password, "read"));
        }
        String place = "@" + mongod.address() + "/db";

        try (Backend writing = location("mongodb://writer" + place).openForWriting(environment)) {
            BackendContract.store(writing, OnExists.REPLACE, "f", Files.readAllBytes(passwordFile));
        }
        StoreLocation reader = location("mongodb://reader" + place, "--store-password-file", passwordFile.toString());
        try (Backend reading = reader.openForReading(Map.of())) {
            assertThat(reading.open("f").size()).isEqualTo(Files.size(passwordFile));
        }

        assertThatThrownBy(() -> reader.openForWriting(Map.of())).hasMessageContaining("denies access");
        assertThatThrownBy(() -> location("mongodb://" + place.substring(1)).openForReading(environment))
                .hasMessageContaining("denies access");
        assertThatThrownBy(() ->
                        location("mongodb://reader" + place).openForReading(Map.of("SIEVE_STORE_PASSWORD", "hunter2")))
                .hasMessageContaining("refused the user or the password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aPrivateCaTurnsTlsOnAndIsTheOnlyOneTrusted() throws Exception {
        Credentials keys = Credentials.load(rig.keystore("server"));
        Path ca = rig.write("ca.pem", pem("CERTIFICATE", keys.trusted().get(0).getEncoded()));
        Path leaf = rig.write(
                "mongod.pem",
                pem("PRIVATE KEY", keys.key().getEncoded())
                        + pem("CERTIFICATE", keys.chain().get(0).getEncoded()));
        Mongod mongod = rig.own(Mongod.start(
                "--tlsMode=requireTLS",
                "--tlsCertificateKeyFile=" + leaf,
                "--tlsCAFile=" + ca,
                "--tlsAllowConnectionsWithoutCertificates"));
        String uri = mongod.newDatabase();
        try (Backend store = location(uri + "?tlsCAFile=" + ca).openForWriting(Map.of())) {
            assertThat(BackendContract.files(store)).isEmpty();
        }
        assertThat(whyNotOpened(uri + "?tls=true")).contains("no CA that is trusted");
        assertThat(whyNotOpened(uri + "?tls=true&tlsInsecure=true")).contains("skips only the check of the host name");
        String misnamed = uri.replace("127.0.0.1", "another-name.test") + "?tlsCAFile=" + ca;
        assertThat(whyNotOpened(misnamed)).contains("certificate is refused", "another-name.test");
        try (Backend store = location(misnamed + "&tlsInsecure=true").openForReading(Map.of())) {
            assertThat(BackendContract.files(store)).isEmpty();
        }
        assertThatThrownBy(() -> location(uri + "?tls=false&tlsCAFile=" + ca).openForReading(Map.of()))
                .hasMessageContaining("turns TLS off");
    }

    /** It asks again if its short limit ended before the handshake did. */
    private String whyNotOpened(String uri) throws Exception {
        AtomicReference<String> why = new AtomicReference<>();
        Rig.await("a handshake ends", () -> {
            why.set(catchThrowable(() ->
                            location(uri + "&serverSelectionTimeoutMS=300").openForReading(Map.of()))
                    .getMessage());
            return !why.get().contains("no primary answers");
        });
        return why.get();
    }

    /** Its store soon gives up on a lost database. That limit also binds its first connection, which may take longer. */
    private EncryptingSite impatientSite(String uri) throws Exception {
        AtomicReference<EncryptingSite> site = new AtomicReference<>();
        Rig.await("the store connects", () -> {
            try {
                site.set(new EncryptingSite(rig, uri + "?serverSelectionTimeoutMS=300"));
                return true;
            } catch (SieveException late) {
                assertThat(late).hasMessageContaining("no primary answers");
                return false;
            }
        });
        return site.get();
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der));
    }

    private static Document user(String name, String password, String role) {
        return new Document("createUser", name).append("pwd", password).append("roles", List.of(role));
    }

    private static StoreLocation location(String... arguments) {
        return CommandLine.populateCommand(new StoreLocation(), arguments);
    }

    private void run(Object... command) throws Exception {
        Process process = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(rig.root().toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", command[0], output).isZero();
    }
}
