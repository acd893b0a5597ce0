package dev.sieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.transfer.Sends;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An input past its limit is refused in words, and an endless one is never read to its end. */
class LimitsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({
        "inspect --policy ENDLESS FILE, 1 MiB",
        "send --config ENDLESS FILE localhost:, 1 MiB",
        "send --keys ENDLESS FILE localhost:, 1 MiB",
        "send --keys KEYS --password-file ENDLESS FILE localhost:, 4 KiB",
        "send --keys KEYS --files-from ENDLESS . localhost:, 32 MiB",
        "vault encrypt -R ENDLESS FILE, 1 MiB",
        "sim --trace ENDLESS, 32 MiB",
        "sim --rate 1 --fit ENDLESS, 32 MiB"
    })
    void aFileOfATerabyte(String line, String limit) throws IOException {
        Path endless = rig.write("endless", "");
        try (FileChannel sparse = FileChannel.open(endless, StandardOpenOption.WRITE)) {
            sparse.write(ByteBuffer.allocate(1), 1L << 40);
        }
        Map<String, Object> paths =
                Map.of("ENDLESS", endless, "FILE", rig.write("a", "text"), "KEYS", rig.keystore("client"));

        Sends.assertFails(
                Cli.run(
                        rig,
                        Stream.of(line.split(" ", -1))
                                .map(word -> paths.getOrDefault(word, word))
                                .toArray()),
                2,
                limit);
    }

    @Test
    void keywordFilesShareOneLimit() throws IOException {
        rig.write("words", "word\n# " + "a".repeat(800_000));
        Path policy = rig.write("policy", "keywords:\n" + "- file: words\n".repeat(3));

        Sends.assertFails(Cli.run(rig, "inspect", "--policy", policy, policy), 2, "line 4", "2 MiB in all");
    }

    @Test
    void keywordsThatFoldToManyLetters() throws IOException {
        rig.write("words", "\ufdfa\n".repeat(150_000));
        Path policy = rig.write("policy", "keywords: {file: words}");

        Sends.assertFails(Cli.run(rig, "inspect", "--policy", policy, policy), 2, "2,000,000 letters");
    }

    @Test
    void aRevocationListThatASmallHeapCouldNotHold() throws Exception {
        Path list = rig.write("revoked.crl", new byte[6 << 20]);
        SieveProcess server = SieveProcess.start(
                rig,
                "serve",
                rig.inbox(),
                "--keys",
                rig.keystore("server"),
                "--listen",
                "127.0.0.1:0",
                "--revoked",
                list);

        Sends.assertFails(
                Cli.run(rig, "ls", "localhost:", "--port", server.port(), "--keys", rig.keystore("client")),
                4,
                "admits nobody");
        assertThat(server.errorsSoFar()).contains("too large for this heap");
    }

    @Test
    void aLongLineOfYaml() throws IOException {
        Path yaml = rig.write("yaml", "\n#" + "a".repeat(256 << 10));

        Sends.assertFails(Cli.run(rig, "inspect", "--policy", yaml, yaml), 2, "line 2", "over 256 KiB");
        Sends.assertFails(Cli.run(rig, "send", "--config", yaml, yaml, "localhost:"), 2, "line 2", "over 256 KiB");
    }

    @Test
    void aTraceOfOneLongLine() throws IOException {
        Sends.assertFails(
                Cli.run(rig, "sim", "--trace", rig.write("trace", "a,".repeat(600_000))), 2, "a line is over 1 MiB");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"csv|a|,b|''", "xml|<a b='|c|'''/>'"})
    void aFirstRowOrATagThatIsTooLongIsNamedAsTheCause(String format, String start, String filler, String end)
            throws IOException {
        Path policy = rig.write("policy", format + ": {secret: [a]}");
        Path file = rig.write("a." + format, start + filler.repeat(300_000) + end);

        assertThat(Cli.run(rig, "inspect", "--json", "--policy", policy, file).err())
                .contains("256 KiB", "all of it goes over TLS");
    }
}
