package dev.sieve.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.nightly.Programs;
import dev.sieve.ssh.Sshd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive with its own Java, moved to a path with spaces and run with no Java on the PATH. It needs -Djlink. */
class SelfContainedCheck {
    private static final String NAME = "sieve-" + System.getProperty("sieve.version");

    @TempDir
    static Path root;

    private static Path launcher;
    private static Path home;
    private static List<String> bare;

    @BeforeAll
    static void install() throws Exception {
        Path folder = Files.createDirectory(root.resolve("my tools"));
        Programs.run("tar", "-xzf", "target/" + NAME + "-linux-x64.tar.gz", "-C", folder);
        launcher = folder.resolve(NAME).resolve("bin/sieve");
        home = Files.createDirectory(root.resolve("home"));
        Path bin = Files.createDirectory(root.resolve("bin"));
        Files.createSymbolicLink(
                bin.resolve("ssh"),
                Path.of(Programs.run("sh", "-c", "command -v ssh").strip()));
        bare = List.of("env", "-i", "PATH=" + bin, "HOME=" + home, "JAVA_HOME=/nonexistent");
    }

    @Test
    void theDemoRunsAndNothingIsLeftToPrepare() throws Exception {
        assertThat(run(launcher, "demo")).contains("The copy is verified").doesNotContain("WARNING");
        assertThat(run("JAVA_OPTS=-Xshare:on -Xlog:class+load -Djava.io.tmpdir=/nonexistent", launcher, "--version"))
                .contains("dev.sieve.cli.Main source: shared objects file", "sockets: epoll", "TLS: BoringSSL")
                .as("Netty generates no code for its memory calls")
                .doesNotContain("jdk.internal.foreign.abi.DowncallLinker");
        assertThat(run("JAVA_OPTS=-Xlog:class+load", launcher, "send", "--help"))
                .contains("picocli.CommandLine source: shared objects file");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void itIsBothEndsOfATransferOverSsh(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(root.resolve("file"), "content");
        try (Sshd sshd = new Sshd(folder)) {
            String far = "PATH=/nonexistent '" + launcher + "'";

            String said = run(
                    launcher,
                    "send",
                    "-q",
                    "-e",
                    sshd.shell("user"),
                    "--sieve-path",
                    far,
                    "--secure-channels=2",
                    file,
                    Sshd.AT);

            assertThat(said).isEmpty();
            assertThat(sshd.home().resolve("file")).hasContent("content");
        }
    }

    private static String run(Object... command) throws Exception {
        return Programs.run(Stream.concat(bare.stream(), Stream.of(command)).toArray());
    }
}
