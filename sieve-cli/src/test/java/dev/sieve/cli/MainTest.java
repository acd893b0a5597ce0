package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.output.Terminal;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.transport.Transport;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;

class MainTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void everyHelpHasAnExample() {
        Terminal nowhere = new Terminal(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                Map.of(),
                false,
                false);
        Deque<CommandLine> commands =
                new ArrayDeque<>(new Commands(nowhere).all().getSubcommands().values());
        assertThat(commands).hasSameSizeAs(Commands.NAMES);

        while (!commands.isEmpty()) {
            CommandLine command = commands.pop();
            commands.addAll(command.getSubcommands().values());
            String name = command.getCommandSpec().qualifiedName();
            Object[] arguments =
                    Pattern.compile(" ").splitAsStream(name + " --help").skip(1).toArray();

            Finished help = assertDone(Cli.run(rig, arguments));

            assertThat(help.out()).containsPattern("(?s)\nExamples?:\n.*" + name);
            assertThat(help.err()).isEmpty();
        }
    }

    @Test
    void theTopHelpNamesEveryCommandAndWhereToStart() {
        assertThat(assertDone(Cli.run(rig, "--help")).out())
                .contains(Commands.NAMES)
                .contains("sieve demo");

        Finished bare = Cli.run(rig);
        assertThat(bare.exitCode()).isEqualTo(2);
        assertThat(bare.err()).contains("sieve demo");
        assertThat(assertDone(Cli.run(rig, "help", "keys", "init")).out()).startsWith("Usage: sieve keys init");
        assertFails(Cli.run(rig, "sned"), 2, "no command sned");
    }

    @Test
    void aFlagOfRsyncGetsItsOwnAdvice() {
        assertFails(Cli.run(rig, "send", "-avxP", "a", "b:"), 2, "does not support -x;", "mount points");
        assertFails(Cli.run(rig, "get", "--ignore-existing", "b:", "a"), 2, "--on-exists keep");
        assertFails(Cli.run(rig, "send", "--filter=- *.csv", "a", "b:"), 2, "--filter;", "--include");
        assertFails(Cli.run(rig, "send", "-a", "--no-o", "--no-g", "a", "b:"), 2, "--no-o;", "-p in place of -a");
        assertFails(Cli.run(rig, "send", "-a", "-4", "a", "b:"), 2, "does not support -4;");
        assertFails(Cli.run(rig, "get", "-0", "b:", "a"), 2, "write --from0");
        assertFails(Cli.run(rig, "send", "--markd", "a", "b:"), 2, "see sieve send --help");
        assertFails(Cli.run(rig, "sim", "--delete"), 2, "see sieve sim --help");
    }

    @Test
    void helpInABundleOfFlagsCannotPassForATransfer() {
        assertFails(Cli.run(rig, "send", "-avh", "a", "b:"), 2, "--keys");
        assertThat(assertDone(Cli.run(rig, "send", "-h")).out()).startsWith("Usage: sieve send");
    }

    @Test
    void versionSaysWhichLibrariesAreInUse() {
        List<String> lines = assertDone(Cli.run(rig, "--version")).out().lines().toList();

        assertThat(lines.get(0)).matches("sieve \\S+ \\(protocol " + Protocol.VERSION + ", Java .+\\)");
        assertThat(lines).last().asString().matches("vault: chacha20-poly1305 (native|in Java), aes-256-gcm .+");
        assertThat(lines.subList(1, lines.size() - 1))
                .isNotEmpty()
                .isEqualTo(Transport.best().describe());
    }

    @Test
    void runningOutOfMemoryIsOneLine() {
        InputStream exhausted = new InputStream() {
            @Override
            public int read() {
                throw new OutOfMemoryError("Java heap space");
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return read();
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                exhausted,
                OutputStream.nullOutputStream(),
                err,
                Map.of("HOME", rig.root().toString()),
                false,
                false);

        int exitCode = new Main(terminal).run("send", "--files-from", "-", "localhost:");

        assertFails(new Finished(exitCode, new byte[0], err.toString(UTF_8)), 1, "out of memory", "-Xmx");
    }

    @Test
    void theDemoShowsTheExampleBesideWhatTheTapSaw() throws Exception {
        Finished demo = assertDone(Cli.run(rig, "demo"));

        for (String line : Files.readAllLines(Path.of("..", "examples", "discharge-summary.txt"))) {
            String seen = ("| " + line.replaceAll("<\\$S>.*?<\\$E>", "[secret]")).strip();
            assertThat(demo.out().lines()).anyMatch(row -> row.startsWith(line) && row.endsWith(seen));
        }
        assertThat(demo.out()).contains("holds 0 of the 8 secrets, and not the file's name", "The copy is verified");
        assertThat(demo.err()).isEmpty();
    }
}
