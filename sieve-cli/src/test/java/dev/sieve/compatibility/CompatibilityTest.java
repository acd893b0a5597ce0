package dev.sieve.compatibility;

import static dev.sieve.compatibility.Build.CURRENT;
import static dev.sieve.compatibility.Build.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Mongod;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's command works with the release's, and opens what the release wrote. Only the command line is used. */
class CompatibilityTest {
    private static final int MIB = 1 << 20;
    private static final String ANY_PORT = "--listen=127.0.0.1:0";
    private static final byte[] CONTENT = Rig.randomBytes(1, 200_000);

    @RegisterExtension
    final Rig rig = new Rig();

    private String clientKeys;
    private String serverKeys;

    @BeforeEach
    void findTheRelease() {
        Build.releaseFolder();
        clientKeys = "--keys=" + rig.keystore("client");
        serverKeys = "--keys=" + rig.keystore("server");
    }

    @ParameterizedTest
    @EnumSource
    void aClientWorksWithTheOtherBuildsServer(Build client) throws Exception {
        rig.write("letter", ("public ".repeat(500) + "<$S>" + "secret ".repeat(50) + "<$E>\n").repeat(2_500));
        rig.write("folder/small", "a <$S>b<$E> c");
        rig.write("folder/empty", "");
        String url = url(serve(client.other(), rig.inbox(), "--allow-get", "--marked"));
        Object[] channels = {"--secure-channels=2", "--plain-channels=3"};
        String source = rig.source() + "/";

        assertThat(total(transfer(client, "send", source, url + "tls/"), "plainBytes"))
                .isZero();
        assertThat(total(transfer(client, "send", source, url + "marked/", "--marked", channels), "plainBytes"))
                .isGreaterThan(8 * MIB);
        assertThat(total(transfer(client, "get", url + "tls/", file("tls")), "plainBytes"))
                .isZero();
        assertThat(total(
                        transfer(client, "get", url + "marked/", file("marked"), "--allow-clear", channels),
                        "plainBytes"))
                .isGreaterThan(8 * MIB);

        for (Path copy :
                List.of(rig.inbox().resolve("tls"), rig.inbox().resolve("marked"), file("tls"), file("marked"))) {
            assertThat(Rig.filesIn(copy)).isEqualTo(Rig.filesIn(rig.source()));
            for (String name : Rig.filesIn(copy))
                assertSame(copy.resolve(name), rig.source().resolve(name));
        }
        assertThat(total(transfer(client, "send", source, url + "tls/", "--checksum"), "skipped"))
                .isEqualTo(3);
        assertThat(client.run(rig, "ls", clientKeys, url + "tls/")).contains("letter", "folder");
    }

    @Test
    void aPartialFileOfTheReleaseIsResumed() throws Exception {
        Path big = rig.write("big", Rig.randomBytes(2, 8 * MIB));
        SieveProcess oldServer = serve(RELEASE, rig.inbox());
        // The relay passes on the first part of the upload and swallows the rest.
        Relay relay = rig.own(new Relay(oldServer.port(), (flow, from, to) -> {
            long passed = 0;
            byte[] buffer = new byte[16 * 1024];
            for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                passed += read;
                if (passed < 5 * MIB) to.write(buffer, 0, read);
            }
        }));
        SieveProcess oldClient = RELEASE.start(rig, "send", clientKeys, big, "sieve://localhost:" + relay.port() + "/");
        Rig.await(
                "a partial file",
                () -> Rig.filesIn(rig.inbox()).stream()
                        .anyMatch(name -> rig.inbox().resolve(name).toFile().length() >= 3 * MIB));
        oldServer.close();
        oldClient.close();

        String report = transfer(CURRENT, "send", big, url(serve(CURRENT, rig.inbox())));

        assertThat(total(report, "bytes")).isLessThanOrEqualTo(5 * MIB);
        assertSame(rig.inbox().resolve("big"), big);
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("big");
    }

    @Test
    void aWatcherRemembersWhatTheReleaseDelivered() throws Exception {
        Object[] watch = {
            "watch",
            clientKeys,
            "--settle=0s",
            "--json",
            "--state=" + file("state"),
            rig.source(),
            "sieve://localhost:" + rig.serve() + "/"
        };
        rig.write("first", "1");
        watchUntilSent(RELEASE.start(rig, watch), "first");
        Files.delete(rig.inbox().resolve("first"));

        rig.write("second", "2");
        watchUntilSent(CURRENT.start(rig, watch), "second");

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("second");
    }

    @Test
    void theReleasesKeysAndRevocationsStillHold() throws Exception {
        Path keys = file("old-keys");
        RELEASE.run(rig, "keys", "init", keys);
        CURRENT.run(rig, "keys", "issue", keys, "gone");
        RELEASE.run(rig, "keys", "revoke", keys, "gone");
        serverKeys = "--keys=" + keys.resolve("server.p12");
        clientKeys = "--keys=" + keys.resolve("client.p12");
        String url = url(serve(CURRENT, rig.inbox()));
        Path file = rig.write("file", CONTENT);

        assertThat(total(transfer(CURRENT, "send", file, url), "files")).isOne();
        Finished revoked = CURRENT.attempt(rig, "send", "--keys", keys.resolve("gone.p12"), file, url);
        assertThat(revoked.exitCode()).isEqualTo(4);
        assertThat(revoked.err()).contains("revoked");
    }

    @Test
    void theReleasesKeystoreWithAPasswordOpens() throws Exception {
        String password = "--password-file=" + Files.writeString(file("password"), "correct horse\n");
        RELEASE.run(rig, "keys", "init", file("locked"), password);

        assertThat(CURRENT.run(rig, "keys", "list", file("locked"), password)).contains("server", "client");
    }

    @Test
    void theReleasesVaultFilesAndSharesOpen() throws Exception {
        String recipient = vaultKey();
        Path plain = rig.write("plain", CONTENT);
        Path shares = Files.createDirectory(file("shares"));
        RELEASE.run(
                rig,
                "edge",
                "grant",
                "-i",
                file("key"),
                "--edge-share",
                shares.resolve("viewer"),
                "--viewer-share",
                file("share"));
        String edge = address(CURRENT.start(rig, "edge", "serve", rig.inbox(), "--shares", shares, ANY_PORT));

        for (String cipher : List.of("chacha20-poly1305", "aes-256-gcm", "xsalsa20-poly1305")) {
            Path encrypted = rig.inbox().resolve(cipher + (cipher.startsWith("chacha") ? ".age" : ".sieve"));
            RELEASE.run(rig, "vault", "encrypt", plain, "-r", recipient, "--cipher", cipher, "-o", encrypted);

            CURRENT.run(rig, "vault", "decrypt", encrypted, "-i", file("key"), "-o", file(cipher));
            CURRENT.run(rig, "edge", "fetch", edge + cipher, "--share", file("share"), "-o", file("fetched-" + cipher));
            assertSame(file(cipher), plain);
            assertSame(file("fetched-" + cipher), plain);
        }
        RELEASE.run(rig, "edge", "fetch", edge + "aes-256-gcm", "--share", file("share"), "-o", file("by-release"));
        assertSame(file("by-release"), plain);
    }

    @Test
    void theReleasesEncryptedFolderStaysInUse() throws Exception {
        assertStoreStaysInUse(rig.inbox());
    }

    @Test
    void theReleasesMongoStoreStaysInUse() throws Exception {
        assertStoreStaysInUse(Mongod.shared().newDatabase());
    }

    /** What the release stored counts as unchanged, and it plays. */
    private void assertStoreStaysInUse(Object store) throws Exception {
        String encrypt = "--encrypt-to=" + vaultKey();
        rig.write("folder/film", CONTENT);
        try (SieveProcess oldServer = serve(RELEASE, store, encrypt)) {
            transfer(RELEASE, "send", rig.source() + "/", url(oldServer));
        }
        SieveProcess player = CURRENT.start(rig, "vault", "serve", store, "-i", file("key"));
        rig.write("folder/new", "new");

        String report = transfer(CURRENT, "send", rig.source() + "/", url(serve(CURRENT, store, encrypt)));

        assertThat(total(report, "skipped")).isOne();
        assertThat(total(report, "files")).isOne();
        try (InputStream played =
                URI.create(address(player) + "folder/film").toURL().openStream()) {
            assertThat(played.readAllBytes()).isEqualTo(CONTENT);
        }
    }

    private SieveProcess serve(Build build, Object store, Object... flags) throws IOException {
        return build.start(rig, flat("serve", store, serverKeys, ANY_PORT, flags));
    }

    private String transfer(Build build, Object... arguments) throws Exception {
        return build.run(rig, flat(arguments, clientKeys, "--json"));
    }

    /** Has the release write an identity, and returns its recipient. */
    private String vaultKey() throws Exception {
        return RELEASE.run(rig, "vault", "keygen", "-o", file("key")).strip();
    }

    private Path file(String name) {
        return rig.root().resolve(name);
    }

    private static void watchUntilSent(SieveProcess watcher, String name) throws Exception {
        Rig.await(
                name + " is sent",
                () -> watcher.outputSoFar().contains(name) || !watcher.process().isAlive());
        watcher.process().destroy();
        Finished finished = watcher.finish();
        assertThat(finished.out()).as(finished.err()).contains(name);
    }

    private static String url(SieveProcess server) throws Exception {
        return "sieve://localhost:" + server.port() + "/";
    }

    /** Returns the URL that an HTTP server prints, ending in a slash. */
    private static String address(SieveProcess server) throws Exception {
        Rig.await(
                "it listens",
                () -> server.outputSoFar().endsWith("\n") || !server.process().isAlive());
        assertThat(server.outputSoFar()).as(server.errorsSoFar()).startsWith("listening on ");
        return server.outputSoFar().strip().replaceAll("^listening on |/$", "") + "/";
    }

    private static long total(String report, String field) {
        Matcher found =
                Pattern.compile("\"summary\".*?\"" + field + "\":(\\d+)").matcher(report);
        assertThat(found.find()).as(report).isTrue();
        return Long.parseLong(found.group(1));
    }

    private static Object[] flat(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(each -> each instanceof Object[] several ? Stream.of(flat(several)) : Stream.of(each))
                .toArray();
    }

    private static void assertSame(Path copy, Path original) throws IOException {
        assertThat(Files.mismatch(copy, original))
                .as("where %s first differs", copy)
                .isEqualTo(-1);
    }
}
