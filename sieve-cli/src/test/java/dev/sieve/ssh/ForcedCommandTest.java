package dev.sieve.ssh;

import static dev.sieve.ssh.SshTest.done;
import static dev.sieve.ssh.Sshd.AT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A key that the line in the manual confines to one folder. */
class ForcedCommandTest {
    @TempDir
    static Path folder;

    private static Sshd sshd;
    private static Path inbox;
    private static Path file;

    @BeforeAll
    static void start() throws Exception {
        sshd = new Sshd(folder);
        inbox = Files.createDirectory(sshd.file("inbox"));
        file = Files.writeString(sshd.file("file"), "content");
        String documented = Files.readAllLines(Path.of("../docs/ssh.md")).stream()
                .filter(line -> line.strip().startsWith("command="))
                .findFirst()
                .orElseThrow();
        String options = documented
                .substring(0, documented.indexOf(" ssh-ed25519"))
                .strip()
                .replace("/srv/backup", inbox.toString());
        sshd.authorise("reader", "", options);
        sshd.authorise("writer", "", options.replace(" --allow-get", ""));
    }

    @AfterAll
    static void stop() throws Exception {
        if (sshd == null) return;
        try (Sshd closing = sshd) {
            closing.awaitNothingLeft();
        }
    }

    @Test
    void filesArriveInTheFolderOverSeveralConnectionsButNoLinkOutOfIt() throws Exception {
        Path tree = Files.createDirectory(sshd.file("tree"));
        Files.copy(file, tree.resolve("file"));
        Files.createSymbolicLink(tree.resolve("out"), sshd.home());

        Finished sent = done(sshd.sieve("send", "-e", sshd.shell("writer"), "--secure-channels=2", tree, AT + "in/"));

        assertThat(Rig.filesIn(inbox.resolve("in"))).containsExactly("tree/file");
        assertThat(sent.err()).contains("out of the folder").doesNotContain("going on with");
    }

    @Test
    void noPathLeadsOutOfIt() throws Exception {
        Files.createSymbolicLink(inbox.resolve("door"), sshd.file(""));
        Path back = sshd.file("back");

        Finished above = sshd.sieve("send", "-e", sshd.shell("reader"), file, AT + "../escaped");
        Finished absolute = sshd.sieve("get", "-e", sshd.shell("reader"), AT + file, back);
        Finished linked = sshd.sieve("get", "-e", sshd.shell("reader"), AT + "door/file", back);
        Finished shared = sshd.sieve("send", "-e", sshd.shell("reader"), "-a", "--link-dest=..", file, AT);

        assertThat(shared.err()).contains("--link-dest .. is refused");
        assertThat(above.exitCode()).as("%s", above).isEqualTo(4);
        assertThat(absolute.exitCode()).as("%s", absolute).isEqualTo(4);
        assertThat(linked.err()).contains("is a link, which is never followed");
        assertThat(sshd.file("escaped")).doesNotExist();
        assertThat(back).doesNotExist();
    }

    @Test
    void neitherTheCommandNorTheEnvironmentNorAConfigFileGrantsMore() throws Exception {
        Path config = Files.createDirectories(sshd.home().resolve(".config/sieve"));
        Files.writeString(config.resolve("config.yaml"), "serve: {allow-get: true}");
        String shell = sshd.shell("writer") + " -oSetEnv=SIEVE_ALLOW_GET=true";

        Finished refused = sshd.sieve("ls", "-e", shell, "--sieve-path", "sieve serve --stdio / --allow-get #", AT);

        assertThat(refused.exitCode()).as("%s", refused).isEqualTo(4);
        assertThat(refused.err()).contains("--allow-get");

        Path kept = Files.writeString(inbox.resolve("kept"), "kept");
        Finished removal =
                sshd.sieve("rm", "-e", sshd.shell("reader") + " -oSetEnv=SIEVE_ALLOW_DELETE=true", AT + "kept");

        assertThat(removal.err()).contains("--allow-delete");
        assertThat(kept).exists();
    }

    @Test
    void aLineWithoutAFolderOrWithAServersOptionsServesNothing() {
        Map<String, String> none = Map.of();
        byte[] typed = "hello\n".getBytes(StandardCharsets.UTF_8);

        assertThat(Cli.run(none, typed, "serve", "--stdio").err()).contains("STORE");
        assertThat(Cli.run(none, typed, "serve", "--stdio", inbox, "--per-client")
                        .err())
                .contains("leave out");
        assertThat(Cli.run(none, typed, "serve", "--stdio", inbox).err()).contains("talks only to Sieve");
    }
}
