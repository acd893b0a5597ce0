package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.protocol.Protocol;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InspectCommandTest {
    private static final String TEXT = "Dear <$S>Ann<$E>, pay <$s>12<$e>\n";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void secretsAreSetOffAndCounted() throws Exception {
        Finished shown = assertDone(Cli.run(rig, "inspect", "--marked", rig.write("a.txt", TEXT)));

        assertThat(shown.out()).isEqualTo("Dear ⟦<$S>Ann<$E>⟧, pay ⟦<$s>12<$e>⟧\n");
        assertThat(shown.err()).endsWith("a.txt: 21 B encrypted (64%), 12 B clear (36%)\n");
    }

    @Test
    void textCanNeitherDriveTheTerminalNorPassForASecret() throws Exception {
        Finished shown = Cli.run(rig, "inspect", "--marked", rig.write("a.txt", "\033[41m⟦clear⟧\rx<$S>b<$E>"));

        assertThat(shown.out())
                .doesNotContain("\033", "\r")
                .containsOnlyOnce("⟦")
                .containsOnlyOnce("⟧")
                .contains("⟦<$S>b<$E>⟧");
    }

    @Test
    void clearPrintsExactlyThePublicBytes() throws Exception {
        Path latin1 = rig.write("a.txt", "caf\u00e9\r\n<$S>b<$E>\033".getBytes(ISO_8859_1));

        assertThat(Cli.run(rig, "inspect", "--marked", "--clear", latin1).rawOut())
                .isEqualTo("caf\u00e9\r\n\033".getBytes(ISO_8859_1));
        assertThat(Cli.run(rig, "inspect", "--public", "--clear", latin1).rawOut())
                .isEqualTo(Files.readAllBytes(latin1));
        assertThat(assertDone(Cli.run(rig, "inspect", "--clear", latin1)).rawOut())
                .isEmpty();
    }

    @Test
    void jsonGivesHalfOpenRangesForEachFile() throws Exception {
        Path sound = rig.write("a.txt", TEXT);
        Path broken = rig.write("b.txt", "one\ntwo<$E>");
        Path empty = rig.write("c.txt", "");

        Finished shown = assertDone(Cli.run(rig, "inspect", "--marked", "--json", sound, broken, empty));

        assertThat(shown.out().lines())
                .containsExactly(
                        "{\"path\":\"" + sound + "\",\"bytes\":33,\"secure\":[[5,16],[22,32]]}",
                        "{\"path\":\"" + broken + "\",\"bytes\":11,\"secure\":[[0,11]]}",
                        "{\"path\":\"" + empty + "\",\"bytes\":0,\"secure\":[]}");
        assertThat(shown.err()).hasLineCount(1).contains("b.txt: line 2, column 4");
    }

    @Test
    void aSecretThatSpansBlocksIsOneRange() throws Exception {
        int length = 3 * Protocol.MAX_BLOCK_BYTES;
        Path file = rig.write("a.txt", "a[[" + "s".repeat(length) + "]]b");

        assertThat(Cli.run(rig, "inspect", "--tags", "[[,]]", "--json", file).out())
                .endsWith("\"secure\":[[1," + (length + 5) + "]]}\n");
    }

    @Test
    void standardInputIsRead() {
        Finished shown = Cli.run(
                Map.of("HOME", rig.root().toString()), TEXT.getBytes(UTF_8), "inspect", "--marked", "--clear", "-");

        assertThat(shown.out()).isEqualTo("Dear , pay \n");
    }

    @Test
    void mistakesAreNamed() throws Exception {
        assertFails(Cli.run(rig, "inspect", "--marked", rig.source().resolve("absent")), 6, "absent");
        assertFails(Cli.run(rig, "inspect", "--json", "--clear", rig.write("a.txt", TEXT)), 2, "exclude each other");
    }
}
