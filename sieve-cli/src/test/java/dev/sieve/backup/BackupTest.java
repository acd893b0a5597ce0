package dev.sieve.backup;

import static dev.sieve.backup.Backups.SECRET;
import static dev.sieve.backup.Backups.describe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.Mongod;
import dev.sieve.SeaweedFs;
import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.internal.store.Backend;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.server.SieveServer;
import dev.sieve.stores.internal.s3.S3Backend;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackupTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Backups site = new Backups(rig);
    private final String source = rig.source() + "/";
    private final Path out = rig.root().resolve("restored");

    @BeforeEach
    void serve() throws Exception {
        site.port =
                rig.serve(it -> it.allowGet(true).allowDelete(true)).address().getPort();
    }

    private Finished send(int code, Object... arguments) {
        return site.remote(
                code,
                "send",
                Stream.concat(Stream.of("--encrypt-to", site.recipient), Stream.of(arguments))
                        .toArray());
    }

    private Finished withKey(int code, String command, Object... arguments) {
        return site.remote(
                code,
                command,
                Stream.concat(Stream.of("--identity", site.key), Stream.of(arguments))
                        .toArray());
    }

    private String age(Path file) throws Exception {
        Mongod.assumeInstalled("age");
        Process age = new ProcessBuilder("age", "-d", "-i", site.key.toString(), file.toString()).start();
        String plain = new String(age.getInputStream().readAllBytes(), UTF_8);
        assertThat(age.waitFor()).isZero();
        return plain;
    }

    @Test
    void aTreeIsBackedUpDamagedVerifiedAndRestored() throws Exception {
        site.plantTree();
        Files.createDirectory(rig.source().resolve("hollow"));
        Files.createSymbolicLink(rig.source().resolve("link.age"), Path.of("a.txt"));
        String other = site.local(0, "vault", "keygen", "-o", rig.root().resolve("other"))
                .out()
                .strip();
        send(0, source, site.at("b"), "--encrypt-to", other);
        assertThat(age(rig.inbox().resolve("b/sub/é b+c.log.age"))).isEqualTo(SECRET.repeat(9000));
        assertThat(send(0, source, site.at("b"), "--encrypt-to", other).out()).startsWith("sent 0 files");
        assertThat(withKey(0, "verify", source, site.at("b")).out()).isEqualTo("checked 10 files: 10 ok\n");
        withKey(0, "get", site.at("b/"), out);
        Map<String, String> expected = describe(rig.source(), true);
        assertThat(describe(out, true)).isEqualTo(expected);
        assertThat(withKey(0, "get", site.at("b/"), out).out()).startsWith("received 0 files");

        Backups.flip(rig.inbox().resolve("b/sub/deep/261944.age"), 250_000);
        Files.move(
                rig.inbox().resolve("b/empty.age"),
                rig.inbox().resolve("b/a.txt.age"),
                StandardCopyOption.REPLACE_EXISTING);
        Map<String, String> stored = describe(rig.inbox(), true);
        assertThat(withKey(6, "verify", source, site.at("b")).out())
                .contains("damaged: sub/deep/261944: its content", "missing: empty\n", "different: a.txt\n", "7 ok");
        assertThat(describe(rig.inbox(), true)).isEqualTo(stored);
        assertThat(describe(rig.source(), true)).isEqualTo(expected);
        assertThat(withKey(6, "get", site.at("b/sub"), rig.root().resolve("rest"))
                        .err())
                .contains("sub/deep/261944: its content");
        assertThat(Rig.filesIn(rig.root().resolve("rest"))).hasSize(5).doesNotContain("sub/deep/261944");
    }

    @Test
    void theSameWorksOnS3AndRcloneReadsIt() throws Exception {
        SeaweedFs s3 = SeaweedFs.shared();
        String place = s3.newPlace();
        Backend bucket = rig.own(S3Backend.open("s3://" + place, s3.environment()));
        site.port = rig.own(SieveServer.builder(bucket, bucket, Credentials.load(rig.keystore("server")))
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .allowGet(true)
                        .allowDelete(true)
                        .grace(Duration.ZERO)
                        .start())
                .address()
                .getPort();
        site.plantTree();
        Path doomed = rig.write("old/gone", "x");
        send(0, source, site.at(""));
        Files.delete(doomed);
        Files.delete(doomed.getParent());
        assertThat(send(0, source, site.at(""), "--delete").out()).startsWith("sent 0 files");
        assertThat(site.remote(0, "ls", "-r", site.at("")).out())
                .contains("sub/deep/65536.age")
                .doesNotContain("gone");
        withKey(0, "verify", source, site.at(""));

        Path copy = rig.root().resolve("copy");
        s3.rclone("copyto", ":s3:" + place + "/a.txt.age", copy.toString());
        assertThat(age(copy)).isEqualTo(SECRET);
        Backups.flip(copy, 190);
        s3.rclone("copyto", "--ignore-times", copy.toString(), ":s3:" + place + "/a.txt.age");
        assertThat(withKey(6, "verify", source, site.at("")).out()).contains("damaged: a.txt: ", "8 ok");
        withKey(6, "get", site.at(""), out);
        Map<String, String> expected = describe(rig.source(), false);
        expected.remove("a.txt");
        assertThat(describe(out, false)).isEqualTo(expected);
    }

    @Test
    void verifyFindsOneFlippedBitInAPlainCopy() throws Exception {
        site.plantTree();
        site.remote(0, "send", rig.source(), site.at("b"));
        for (String remote : new String[] {"b", "b/source"}) site.remote(0, "verify", rig.source(), site.at(remote));
        Backups.flip(rig.inbox().resolve("b/source/sub/deep/65537"), 65536);
        Files.delete(rig.inbox().resolve("b/source/empty"));
        assertThat(site.remote(6, "verify", source, site.at("b/source"), "--json")
                        .out())
                .contains(
                        "\"path\":\"sub/deep/65537\",\"status\":\"different\"",
                        "\"path\":\"empty\",\"status\":\"missing\"",
                        "\"failed\":2");
        site.remote(0, "verify", source, site.at("b/source"), "--exclude", "empty", "--exclude", "deep/");
        assertThat(withKey(6, "verify", source + "empty", site.at("b/source/sub/deep/65535"))
                        .out())
                .contains("without encryption");
        assertThat(site.remote(6, "verify", source + "absent", site.at("b")).out())
                .contains("unreadable: absent");
    }

    @Test
    void aLoneFileOrAStreamGetsTheExtensionAndComesBackByEitherName() throws Exception {
        Path file = rig.write("a.txt", SECRET);
        Files.createDirectory(rig.inbox().resolve("folder"));
        send(0, file, site.at("renamed"));
        send(0, file, site.at("folder"));
        send(0, "--stdin-from-command", site.at("dump"), "--", "echo", "rows");
        send(6, "--stdin-from-command", site.at("dump"), "--", "false");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("dump.age", "folder/a.txt.age", "renamed.age");
        assertThat(withKey(0, "get", site.at("dump"), "-").out()).isEqualTo("rows\n");
        for (String remote : new String[] {"renamed", "renamed.age", "folder"})
            withKey(0, "verify", file, site.at(remote));
        assertThat(site.remote(6, "verify", file, site.at("folder")).out()).contains("stored encrypted");
        withKey(0, "get", site.at("renamed.age"), site.at("folder/a.txt"), out + "/");
        withKey(0, "get", site.at("renamed"), out.resolve("mine.age"));
        byte[] list = "folder/a.txt\ndump.age\n".getBytes(UTF_8);
        assertThat(Cli.run(
                                Map.of("HOME", source),
                                list,
                                "get",
                                site.at(""),
                                out,
                                "--files-from",
                                "-",
                                "--identity",
                                site.key,
                                "--keys",
                                rig.keystore("client"))
                        .exitCode())
                .isZero();
        assertThat(Rig.filesIn(out)).containsExactly("a.txt", "dump", "folder/a.txt", "mine.age", "renamed");
        assertThat(out.resolve("mine.age")).hasContent(SECRET);
    }

    @Test
    void patternsAndDeletionsGoByThePlainNames() throws Exception {
        for (String name : new String[] {"keep", "gone", "spared.log", "cache/x"}) rig.write(name, name);
        send(0, source, site.at(""));
        Files.delete(rig.source().resolve("gone"));
        Files.delete(rig.source().resolve("spared.log"));
        rig.write("new.log", "x");
        send(0, source, site.at(""), "--delete", "--exclude", "*.log");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("cache/x.age", "keep.age", "spared.log.age");

        Files.createDirectory(out);
        for (String name : new String[] {"stale", "own.log"}) Files.writeString(out.resolve(name), "x");
        assertThat(withKey(
                                0,
                                "get",
                                site.at(""),
                                out,
                                "--delete",
                                "--strict",
                                "--exclude",
                                "*.log",
                                "--exclude",
                                "cache/")
                        .err())
                .isEmpty();
        assertThat(Rig.filesIn(out)).containsExactly("keep", "own.log");
    }

    @Test
    void whatAServerEncryptedIsRestoredInItsNewestCipher() throws Exception {
        for (String cipher : new String[] {"aes-256-gcm", "chacha20-poly1305"}) {
            rig.write("f", cipher);
            Served server = Served.start(
                    rig,
                    "serve",
                    rig.inbox(),
                    "--keys",
                    rig.keystore("server"),
                    "--listen",
                    "127.0.0.1:0",
                    "--encrypt-to",
                    site.recipient,
                    "--cipher",
                    cipher);
            site.remote(0, "send", source, "sieve://" + server.url() + "/");
            for (int run = 0; run < 2; run++) {
                withKey(0, "get", site.at(""), out);
                assertThat(out.resolve("f")).hasContent(cipher);
            }
            withKey(0, "verify", source, site.at(""));
        }
        Files.writeString(rig.inbox().resolve("planted"), "x");
        Files.copy(rig.inbox().resolve("f.age"), rig.inbox().resolve("...age"));
        assertThat(withKey(6, "get", site.at(""), out).err())
                .contains("planted: it is not encrypted", "could lead out");
        assertThat(Rig.filesIn(out)).containsExactly("f");
    }

    @Test
    void verifyChecksTheCopyThatARestoreWouldUse() throws Exception {
        rig.write("f", SECRET);
        send(0, source, site.at(""));
        Path forged = rig.inbox().resolve("f.sieve");
        Path text = Files.writeString(rig.root().resolve("text"), "forged");
        site.local(0, "vault", "encrypt", text, "-r", site.recipient, "--cipher", "aes-256-gcm", "-o", forged);
        Files.setLastModifiedTime(forged, FileTime.from(Instant.now().plusSeconds(60)));
        withKey(0, "get", site.at(""), out);
        assertThat(out.resolve("f")).hasContent("forged");
        assertThat(withKey(6, "verify", source, site.at("")).out()).contains("different: f\n");

        // Turning to an older copy after a mismatch would tell the server that its guess was wrong.
        Files.setLastModifiedTime(forged, FileTime.from(Instant.EPOCH));
        withKey(0, "verify", source, site.at(""));
        rig.write("f", "forged");
        assertThat(withKey(6, "verify", source, site.at("")).out()).contains("different: f\n");
    }

    @Test
    void aStaleFileNeverSilentlyTakesThePlaceOfALink() throws Exception {
        rig.write("target", SECRET);
        Path changing = rig.write("f", "stale");
        send(0, source, site.at(""));
        Files.delete(changing);
        Files.createSymbolicLink(changing, Path.of("target"));
        send(0, source, site.at(""));
        assertThat(withKey(6, "verify", source, site.at("")).out()).contains("different: f: the server has both");
        assertThat(withKey(6, "get", site.at(""), out).err()).contains("f: the server has both");
        send(0, source, site.at(""), "--delete");
        withKey(0, "verify", source, site.at(""));
        withKey(0, "get", site.at(""), out);
        assertThat(out.resolve("f")).isSymbolicLink();
    }

    @Test
    void reEncryptingMovesABackupToANewKey() throws Exception {
        site.plantTree();
        Path oldKey = rig.root().resolve("old.key");
        String old = site.local(0, "vault", "keygen", "-o", oldKey).out().strip();
        site.remote(0, "send", source, site.at("b"), "--encrypt-to", old);
        assertThat(send(0, source, site.at("b")).out()).startsWith("sent 0 files");
        assertThat(withKey(6, "verify", source, site.at("b")).out()).contains("wrong key");
        send(0, source, site.at("b"), "--re-encrypt");
        withKey(0, "verify", source, site.at("b"));
        site.remote(2, "send", source, site.at("b"), "--re-encrypt");
    }

    @Test
    void verifyFollowsLinksLikeTheSend() throws Exception {
        Path elsewhere = Files.createDirectory(rig.root().resolve("elsewhere"));
        Path file = Files.writeString(elsewhere.resolve("f"), SECRET);
        Files.createSymbolicLink(rig.source().resolve("folder"), elsewhere);
        Files.createSymbolicLink(rig.source().resolve("file"), file);
        send(0, source, site.at(""), "-L");
        assertThat(age(rig.inbox().resolve("folder/f.age"))).isEqualTo(SECRET);
        assertThat(withKey(0, "verify", source, site.at(""), "-L").out()).contains("2 ok");
        Backups.flip(file, 0);
        assertThat(withKey(6, "verify", source, site.at(""), "-L").out()).contains("2 different");
    }

    @Test
    void snapshotsKeepHardLinksAndAttributes() throws Exception {
        Path file = rig.write("a", SECRET);
        Files.createLink(rig.source().resolve("b"), file);
        assumeTrue(Files.getFileStore(file).supportsFileAttributeView("user"), "this disk keeps no attributes");
        Files.setAttribute(file, "user:origin", "here".getBytes(UTF_8));
        rig.write("changing", "1");
        assertThat(send(0, source, site.at("one"), "-aHAX").err()).contains("attributes are not encrypted");
        rig.write("changing", "22");
        send(0, source, site.at("two"), "-aHAX", "--link-dest", "../one");
        assertThat(Files.isSameFile(
                        rig.inbox().resolve("one/a.age"), rig.inbox().resolve("two/b.age")))
                .isTrue();
        withKey(0, "get", site.at("two/"), out, "-aHAX");
        assertThat(describe(out, true)).isEqualTo(describe(rig.source(), true));
        assertThat(Files.isSameFile(out.resolve("a"), out.resolve("b"))).isTrue();
        assertThat((byte[]) Files.getAttribute(out.resolve("b"), "user:origin"))
                .asString(UTF_8)
                .isEqualTo("here");
    }

    @Test
    void aWatcherEncryptsAndRemovesWhatHasArrived() throws Exception {
        Path file = rig.write("sub/f", SECRET);
        Served.start(
                rig,
                "watch",
                source,
                site.at(""),
                "--keys",
                rig.keystore("client"),
                "--settle",
                "0s",
                "--encrypt-to",
                site.recipient,
                "--remove-source-files");
        Rig.await("the source goes", () -> !Files.exists(file));
        assertThat(age(rig.inbox().resolve("sub/f.age"))).isEqualTo(SECRET);
    }

    @Test
    void whatCannotWorkIsRefusedWithTheReason() throws Exception {
        rig.write("a", "x");
        for (String flag :
                new String[] {"-c", "--delta", "-z", "--compress-secure", "--marked", "--policy=builtin:pii"}) {
            assertThat(send(2, source, site.at(""), flag).err()).contains("cannot work with --encrypt-to: ");
        }
        withKey(2, "get", site.at(""), out, "--delete-excluded");
        assertThat(rig.inbox()).isEmptyDirectory();
        Files.createSymbolicLink(rig.source().resolve("a.age"), Path.of("a"));
        rig.write("n".repeat(253), "x");
        assertThat(send(6, source, site.at("")).err()).contains("a.age: the file beside it", "too long with .age");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a.age");
    }
}
