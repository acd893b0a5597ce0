package dev.sieve.ssh;

import static dev.sieve.ssh.Sshd.AT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands through a real sshd. Each session starts a JVM, so each one shows several things. */
class SshTest {
    @TempDir
    static Path folder;

    private static Sshd sshd;

    @TempDir
    Path local;

    @BeforeAll
    static void start() throws Exception {
        sshd = new Sshd(folder);
        sshd.authorise("locked", "open sesame", "");
    }

    @AfterEach
    void nothingIsLeftRunning() throws Exception {
        sshd.awaitNothingLeft();
    }

    @AfterAll
    static void stop() throws Exception {
        if (sshd != null) sshd.close();
    }

    @Test
    void aMarkedFolderGoesWhollyInsideSshToAPathThatNoShellReads() throws Exception {
        String awkward = "a b; false $(false) 'é\" *";
        Files.writeString(local.resolve("letter"), "public <$S>secret<$E>\n");
        Files.createSymbolicLink(local.resolve("link"), Path.of("/outside"));
        Path there = Files.createDirectories(sshd.home().resolve("odd").resolve(awkward));
        Path abandoned = Files.createFile(there.resolve(".sieve-" + "0".repeat(32) + ".part"));
        Programs.run("touch", "-d", "30 days ago", abandoned);

        Finished sent = done(sshd.sieve("send", "--marked", "--json", local + "/", AT + "~/odd/" + awkward));

        assertThat(abandoned).doesNotExist();
        assertThat(there.resolve("letter")).hasSameBinaryContentAs(local.resolve("letter"));
        assertThat(Files.readSymbolicLink(there.resolve("link"))).isEqualTo(Path.of("/outside"));
        assertThat(sent.out()).contains("\"secureBytes\":22,\"plainBytes\":0,\"channels\"");
        assertThat(sent.err()).isEqualTo("sieve: over ssh everything is encrypted, so nothing travels clear\n");
    }

    @Test
    void aNamedRemoteListsAnAbsolutePathThroughALink() throws Exception {
        Files.writeString(Files.createDirectory(local.resolve("real")).resolve("report"), "four");
        Files.createSymbolicLink(local.resolve("link"), Path.of("real"));
        Path config = Files.writeString(local.resolve("config.yaml"), """
                port: 7483
                keys: missing.p12
                remotes:
                  nas:
                    url: ssh://peer%s
                    rsh: %s
                """.formatted(local, sshd.shell("user")));

        Finished listed =
                done(Cli.run(sshd.environment(), new byte[0], "ls", "--json", "--config", config, "nas:link"));

        assertThat(listed.out())
                .startsWith("{\"path\":\"link\",\"type\":\"link\"")
                .hasLineCount(1);
    }

    @Test
    void moreConnectionsAreSeparateOnesDespiteAMasterAndJoinOneSession() throws Exception {
        Path large = Files.write(sshd.file("large"), Rig.randomBytes(1, 6 << 20));
        Files.writeString(sshd.home().resolve("small"), "small");
        String master = "-oControlPath=" + sshd.file("m");
        List<String> ssh = List.of(
                "ssh",
                "-F",
                sshd.file("ssh_config").toString(),
                "-i",
                sshd.file("user").toString(),
                "-oRemoteCommand=none",
                master);
        Process shared = new ProcessBuilder(
                        Stream.concat(ssh.stream(), Stream.of("-MN", "peer")).toList())
                .start();
        try {
            Rig.await("the master listens", () -> Files.exists(sshd.file("m")));
            long before = sshd.logins();

            Finished got = done(sshd.sieve(
                    "get",
                    "-e",
                    sshd.shell("user") + " -oControlMaster=auto " + master,
                    "--json",
                    "--secure-channels=3",
                    "--split=es",
                    "peer:../large",
                    "peer:small",
                    local));

            assertThat(local.resolve("large")).hasSameBinaryContentAs(large);
            assertThat(local.resolve("small")).hasContent("small");
            assertThat(got.out()).containsPattern("\"channels\":\\[(\\{\"kind\":\"secure\",\"bytes\":\\d{7}},?){3}]");
            assertThat(sshd.logins() - before)
                    .as("the first goes through the master")
                    .isEqualTo(2);
        } finally {
            shared.destroyForcibly().waitFor();
        }
    }

    @Test
    void aKeyThatNeedsAPassphraseAsksOnceAndGoesOnWithOneConnection() throws Exception {
        Path asked = local.resolve("asked");
        Map<String, String> environment = answeringPrompts(asked);
        byte[] stream = Rig.randomBytes(2, 3 << 20);

        Finished sent = done(sshd.sieve(
                environment,
                stream,
                "send",
                "-e",
                sshd.shell("locked") + " -o BatchMode=no",
                "--secure-channels=8",
                "-",
                AT + "piped"));

        assertThat(sshd.home().resolve("piped")).hasBinaryContent(stream);
        assertThat(Files.readAllLines(asked)).hasSize(1);
        assertThat(sent.err()).contains("going on with 1 of 8 connections", "without asking");
    }

    @Test
    void aJumpHostAsksOnceAndIsNeverSentAnEmptyPassword() throws Exception {
        Path asked = local.resolve("asked");
        Path jump = sshd.script(
                "jump",
                "exec " + sshd.shell("locked") + " -oPasswordAuthentication=yes -oRemoteCommand=none -W 127.0.0.1:"
                        + sshd.port() + " peer");
        List<Path> scriptsBefore = askpassScripts();

        Finished sent = done(sshd.sieve(
                answeringPrompts(asked),
                new byte[] {7},
                "send",
                "-e",
                sshd.shell("user") + " -oProxyCommand=" + jump,
                "--secure-channels=4",
                "-",
                AT + "jumped"));

        assertThat(sshd.home().resolve("jumped")).hasBinaryContent(new byte[] {7});
        assertThat(Files.readAllLines(asked)).hasSize(1);
        assertThat(sshd.log()).doesNotContain("Failed password");
        assertThat(sent.err()).contains("going on with 1 of 4 connections", "a jump host wants a password");
        Rig.await("the script is removed", () -> scriptsBefore.containsAll(askpassScripts()));
    }

    private static List<Path> askpassScripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return files.filter(file -> file.getFileName().toString().startsWith("sieve-askpass"))
                    .toList();
        }
    }

    /** Returns an environment in which each prompt gets the locked key's passphrase, and adds a line to a file. */
    private static Map<String, String> answeringPrompts(Path asked) throws IOException {
        Map<String, String> environment = sshd.environment();
        Path askpass = sshd.script("askpass", "echo >>'" + asked + "'; echo open sesame");
        environment.putAll(Map.of("SSH_ASKPASS", askpass.toString(), "SSH_ASKPASS_REQUIRE", "force"));
        return environment;
    }

    @Test
    void anEncryptedBackupIsVerifiedAndRestoredAtAnAbsolutePath() throws Exception {
        Path data = Files.createDirectory(local.resolve("data"));
        Files.writeString(data.resolve("letter"), "for my eyes only");
        Path key = local.resolve("key");
        String recipient = done(Cli.run(Map.of(), new byte[0], "vault", "keygen", "-o", key))
                .out()
                .strip();
        Path backup = sshd.file("backup");

        done(sshd.sieve("send", "--encrypt-to", recipient, data + "/", AT + backup));
        done(sshd.sieve("get", "--identity", key, AT + backup + "/letter", local.resolve("restored")));
        Files.writeString(data.resolve("later"), "not in the backup");
        Finished verified = sshd.sieve("verify", "--identity", key, data + "/", AT + backup);

        assertThat(Rig.filesIn(backup)).containsExactly("letter.age");
        assertThat(local.resolve("restored")).hasContent("for my eyes only");
        assertThat(verified.exitCode()).as("%s", verified).isEqualTo(6);
        assertThat(verified.out() + verified.err()).contains("missing: later", "1 ok");
    }

    @Test
    void rootAppliesOwnersAndSharesFilesWithASnapshotAnywhere() throws Exception {
        assumeTrue(Sshd.isRoot(), "only root can give files away");
        Files.writeString(local.resolve("old"), "old");
        Path earlier = sshd.home().resolve("monday");
        Programs.run("cp", "-a", local, earlier);
        Path program = Files.writeString(local.resolve("program"), "new");
        Files.createLink(local.resolve("alias"), program);
        Programs.run("chown", "1234:5678", program);
        Programs.run("chmod", "4750", program);
        Programs.run("setfacl", "-m", "u:4321:r", program);
        Path snapshot = sshd.file("tuesday");

        done(sshd.sieve("send", "-aHAX", "--link-dest", earlier, local + "/", AT + snapshot));

        Path copy = snapshot.resolve("program");
        assertThat(Programs.run("stat", "-c", "%u:%g %a %h", copy)).isEqualTo("1234:5678 4750 2\n");
        assertThat(Programs.run("getfacl", "-np", copy)).contains("user:4321:r--");
        assertThat(Files.isSameFile(snapshot.resolve("old"), earlier.resolve("old")))
                .isTrue();
    }

    @Test
    void oneSessionServesAWatcherAndLeavesTheHomeFoldersModeAlone() throws Exception {
        Files.setPosixFilePermissions(local, PosixFilePermissions.fromString("rwxrwxrwx"));
        var mode = Files.getPosixFilePermissions(sshd.home());
        long before = sshd.logins();
        FutureTask<Finished> watching =
                new FutureTask<>(() -> sshd.sieve("watch", "--settle=10ms", local, AT + sshd.home()));
        Thread thread = new Thread(watching);
        thread.start();
        try {
            for (String name : List.of("first", "second")) {
                Files.writeString(local.resolve(name), name);
                Rig.await(
                        name + " arrives",
                        () -> watching.isDone() || Files.exists(sshd.home().resolve(name)));
                assertThat(sshd.home().resolve(name)).hasContent(name);
            }
        } finally {
            thread.interrupt();
            thread.join();
        }

        assertThat(sshd.logins() - before).isEqualTo(1);
        assertThat(Files.getPosixFilePermissions(sshd.home())).isEqualTo(mode);
    }

    @Test
    void aMirrorSendsOnlyChangesAndDeletesThroughTheLinkThatWasNamed() throws Exception {
        Path mirror = Files.createDirectory(sshd.file("mirror"));
        Files.createSymbolicLink(sshd.home().resolve("drive"), mirror);
        byte[] content = Rig.randomBytes(3, 4 << 20);
        Files.write(mirror.resolve("image"), content);
        Files.writeString(mirror.resolve("stale"), "stale");
        content[1 << 20]++;
        Files.write(local.resolve("image"), content);

        Finished sent =
                done(sshd.sieve("send", "--json", "--checksum", "--delta", "--delete", local + "/", AT + "drive"));

        assertThat(Rig.filesIn(mirror)).containsExactly("image");
        assertThat(mirror.resolve("image")).hasBinaryContent(content);
        assertThat(sent.out()).containsPattern("\"status\":\"sent\",\"bytes\":\\d{1,5},");
    }

    @Test
    void rmTakesALinkAndNotItsFolderAndNeverTheHome() throws Exception {
        Path kept = Files.writeString(local.resolve("kept"), "kept");
        Path link = Files.createSymbolicLink(sshd.home().resolve("shortcut"), local);
        Path tree = Files.createDirectories(sshd.file("doomed/inside")).getParent();

        Finished removed = sshd.sieve("rm", "-r", AT + "shortcut/", AT + tree, AT + sshd.home());

        assertThat(link).as("%s", removed).doesNotExist();
        assertThat(tree).doesNotExist();
        assertThat(kept).exists();
        assertThat(sshd.home()).isDirectory();
        SshFailuresTest.assertFails(removed, 4, "cannot be removed", "name something inside");
    }

    static Finished done(Finished finished) {
        assertThat(finished.exitCode()).as("%s", finished).isZero();
        return finished;
    }
}
