package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.cli.output.Terminal;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Sends;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code send} tells people and scripts. */
class SendOutputTest {
    private static final String TEXT = "p".repeat(90) + "<$S>" + "s".repeat(22) + "<$E>";

    @RegisterExtension
    final Rig rig = new Rig();

    private Path file;
    private int port;

    @BeforeEach
    void serve() throws IOException {
        file = rig.write("a.txt", TEXT);
        port = rig.serve();
    }

    @Test
    void theClosingLineSaysWhatWentWhichWay() {
        Finished sent = assertDone(Sends.send(rig, port, "--marked", file));

        assertThat(sent.out()).matches("sent 1 file, 120 B in .+: 30 B encrypted \\(25%\\), 90 B clear \\(75%\\)\n");
        assertThat(sent.err()).isEmpty();
    }

    @Test
    void anIdleFlagIsNotedWithEveryWayToUseIt() {
        assertThat(assertDone(Sends.send(rig, port, "--secure-only", "-z", file))
                        .err())
                .contains("--compress", "--marked, --policy or --public");
        assertThat(assertDone(Sends.send(rig, port, "--policy", "builtin:pii", "-z", file))
                        .err())
                .doesNotContain("--compress");
    }

    @Test
    void aPortWhereThePathStandsIsNoted() {
        Object[] line = {"send", "--secure-only", "--keys", rig.keystore("client"), "--port", port, file, ""};

        line[line.length - 1] = "localhost:" + port + "/in/";
        assertThat(assertDone(Cli.run(rig, line)).err()).contains("write sieve://HOST:" + port + "/PATH");
        line[line.length - 1] = "localhost:" + port + "1/in/";
        assertThat(assertDone(Cli.run(rig, line)).err()).isEmpty();
    }

    @Test
    void quietSaysNothing() {
        Finished sent = assertDone(Sends.send(rig, port, "--marked", "--quiet", file));

        assertThat(sent.out() + sent.err()).isEmpty();
    }

    @Test
    void jsonHasTheFieldsOfTheContract() throws Exception {
        List<JsonNode> events = events(assertDone(Sends.send(rig, port, "--marked", "--json", file)));

        assertThat(events).hasSize(2);
        assertHolds(
                events.get(0),
                "{'event':'file','path':'a.txt','status':'sent','bytes':120,'secureBytes':30,'plainBytes':90}");
        JsonNode summary = events.get(1);
        assertHolds(
                summary,
                "{'event':'summary','files':1,'skipped':0,'failed':0,'bytes':120,'secureBytes':30,'plainBytes':90,"
                        + "'channels':[{'kind':'secure','bytes':30},{'kind':'plain','bytes':90}]}");
        double connect = summary.get("connectMs").doubleValue();
        double response = summary.get("responseMs").doubleValue();
        assertThat(connect).isPositive();
        assertThat(response).isPositive();
        assertThat(summary.get("totalMs").doubleValue())
                .isCloseTo(connect + response, org.assertj.core.api.Assertions.within(0.01));
    }

    @Test
    void jsonTellsSkippedFromFailedAndKeepsANameOnItsLine() throws Exception {
        assertDone(Sends.send(rig, port, file));
        String odd = "line\nbreak \"\033é";

        Finished sent = Sends.send(rig, port, "--json", file, rig.source().resolve("absent"), rig.write(odd, "b"));

        assertThat(sent.exitCode()).isEqualTo(6);
        List<JsonNode> events = events(sent);
        assertThat(events).hasSize(4);
        Map<String, JsonNode> byStatus = new HashMap<>();
        for (JsonNode event : events.subList(0, 3))
            byStatus.put(event.get("status").asText(), event);
        assertHolds(byStatus.get("skipped"), "{'path':'a.txt','bytes':0}");
        assertThat(byStatus.get("failed").get("error").asText()).contains("no such file");
        assertThat(byStatus.get("sent").get("path").asText()).isEqualTo(odd);
        assertHolds(events.get(3), "{'event':'summary','files':1,'skipped':1,'failed':1,'bytes':1}");
    }

    @Test
    void jsonEndsWithTheErrorWhenTheWholeTransferFails() throws Exception {
        Finished sent = Cli.run(rig, Sends.line(rig, port, "../", "--json", file));

        assertThat(sent.exitCode()).isEqualTo(4);
        assertThat(events(sent))
                .singleElement()
                .satisfies(event -> assertHolds(event, "{'event':'error','exitCode':4}"));
    }

    @Test
    void tagsWithoutMarkedGoOverTlsWithOneHint() throws Exception {
        Finished sent = assertDone(Sends.send(rig, port, file, rig.write("b.txt", TEXT)));

        assertThat(sent.err()).hasLineCount(1).contains("a.txt", "--marked");
        assertThat(sent.out()).contains("240 B encrypted (100%), 0 B clear (0%)");
        assertThat(Sends.send(rig, port, "--secure-only", rig.write("c.txt", TEXT))
                        .err())
                .isEmpty();
        assertThat(Sends.send(rig, port, rig.write("d.txt", "no tags")).err()).isEmpty();
    }

    @Test
    void standardInputArrivesUnderTheNameGiven() {
        byte[] input = Rig.randomBytes(1, 700_000);

        assertDone(Sends.pipe(rig, port, input, "dump.bin"));
        assertDone(Sends.pipe(rig, port, new byte[0], "empty.bin"));
        Finished marked = assertDone(Sends.pipe(rig, port, TEXT.getBytes(UTF_8), "a.txt", "--marked", "--strip-tags"));

        assertThat(rig.inbox().resolve("dump.bin")).hasBinaryContent(input);
        assertThat(rig.inbox().resolve("empty.bin")).isEmptyFile();
        assertThat(rig.inbox().resolve("a.txt")).hasContent("p".repeat(90) + "s".repeat(22));
        assertThat(marked.out()).contains("90 B clear");
        Sends.assertFails(Sends.pipe(rig, port, input, "folder/"), 2, "needs a file name");
    }

    @Test
    void aTerminalGetsABarThatIsGoneAtTheEnd() throws Exception {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                err,
                Map.of("HOME", rig.root().toString()),
                true,
                true);
        Object[] line = Sends.line(rig, port, "", "--bwlimit", "100K", rig.write("slow", "s".repeat(60 * 1024)));

        int exitCode =
                new Main(terminal).run(Stream.of(line).map(String::valueOf).toArray(String[]::new));

        assertThat(exitCode).isZero();
        assertThat(err.toString(UTF_8))
                .containsPattern("\\[#*-+] \\d+% of 60.0 KiB  .+/s  .+ left")
                .endsWith("\r\033[K");
    }

    private static List<JsonNode> events(Finished sent) throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (String line : sent.out().lines().toList()) events.add(new ObjectMapper().readTree(line));
        return events;
    }

    /** The contract may be added to, so an event may have further fields. */
    private static void assertHolds(JsonNode event, String fields) throws IOException {
        assertThat(event.properties())
                .containsAll(
                        new ObjectMapper().readTree(fields.replace('\'', '"')).properties());
    }
}
