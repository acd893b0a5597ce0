package dev.sieve.monitor;

import static dev.sieve.monitor.Network.events;
import static dev.sieve.monitor.Network.evidence;
import static dev.sieve.monitor.Network.exits;
import static dev.sieve.monitor.Network.portOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Served;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A relay with --block lets no finding through. What it passes on is recorded on its way to the server. */
class BlockTest {
    private static final String CARD = "4111 1111 1111 1111";
    private static final String LINE = "nothing to see.\n";
    private static final int MIB = 1 << 20;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Network network = new Network(rig);
    private final Recorder atServer = new Recorder();

    private Served monitor(String policy) throws Exception {
        Relay behind = rig.own(new Relay(network.serve(), atServer));
        return network.relay(behind.port(), "--policy", network.policy("monitor.yaml", policy), "--block");
    }

    @Test
    void cleanTextPassesWhateverItsLength() throws Exception {
        Path file = rig.write("big", (LINE.repeat(1000) + "<$S>" + CARD + "<$E>").repeat(700));
        Served monitor = monitor("detect: [card]");

        exits(0, network.send(portOf(monitor), "--marked", "--inspectable", "--plain-channels=3", "--retries=0"));

        assertThat(Files.mismatch(rig.inbox().resolve("big"), file)).isEqualTo(-1);
        assertThat(evidence(events(monitor.output(), "document"))).hasSize(1).isEqualTo(evidence(network.received()));
    }

    @Test
    void aSenderThatIsCutDoesNotFallBackToTls() throws Exception {
        rig.write("notes", LINE + "<$S>Ann<$E> pays with " + CARD + "\n");
        Served monitor = monitor("detect: [card]");

        // Without a view, the second break would move everything to TLS.
        Finished sent = exits(3, network.send(portOf(monitor), "--marked", "--inspectable", "--retries=2"));

        assertThat(sent.err()).contains("a monitor on the path").doesNotContain("goes over TLS");
        assertThat(events(monitor.output(), "finding"))
                .hasSize(3)
                .allMatch(finding -> finding.required("line").asInt() == 2);
        assertThat(atServer.text()).doesNotContain("4111");
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }

    @Test
    void aSenderWithoutPlainChannelsSendsNothing() throws Exception {
        rig.write("notes", LINE);
        Relay firewall = rig.own(new Relay(network.serve(), (flow, from, to) -> {
            if (flow.secure()) from.transferTo(to);
        }));

        assertThat(exits(3, network.send(firewall.port(), "--marked", "--inspectable", "--retries=0"))
                        .err())
                .contains("plain channel");
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {-18, -9, -1})
    void noPartOfAFindingPassesAtTheEdgeOfABlock(int offset) throws Exception {
        rig.write(
                "big",
                LINE.repeat(MIB / LINE.length()).substring(1, MIB + offset) + " " + CARD + "\n" + LINE.repeat(100_000));
        Served monitor = monitor("detect: [card]");

        exits(3, network.send(portOf(monitor), "--public", "--inspectable", "--plain-channels=1", "--retries=0"));

        assertThat(atServer.text()).doesNotContain("e 4", " 4111", "1111");
        assertThat(rig.inbox().resolve("big")).doesNotExist();
    }

    /** Rules about structure otherwise wait for much more text than short blocks hold. */
    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json", "xml"})
    void aFindingByPlaceDoesNotPassEither(String format) throws Exception {
        String record = switch (format) {
            case "csv" -> "1,%s\n";
            case "xml" -> "<p><id>1</id><ssn>%s</ssn></p>\n";
            default -> "{\"id\": 1, \"ssn\": \"%s\"}" + (format.equals("json") ? "," : "\n");
        };
        String head =
                format.equals("csv") ? "id,ssn\n" : format.equals("xml") ? "<all>" : format.equals("json") ? "[" : "";
        String clean = record.formatted("").repeat(60_000 / record.length());
        rig.write("export." + format, head + clean + record.formatted("missed") + clean.repeat(20));
        Served monitor = monitor("{csv: {secret: [ssn]}, json: {secret: ['$..ssn']}, xml: {secret: [ssn]}}");

        exits(
                3,
                network.send(
                        portOf(monitor),
                        "--public",
                        "--inspectable",
                        "--clear-names",
                        "--bwlimit=400K",
                        "--retries=0"));

        assertThat(events(monitor.output(), "finding")).hasSize(1);
        assertThat(atServer.text().contains("missed"))
                .as("the finding has reached the server")
                .isFalse();
    }

    @Test
    void aPlainChannelWithoutAViewIsCut() throws Exception {
        rig.write("notes", "pay with " + CARD);
        Served monitor = monitor("detect: [card]");

        exits(3, network.send(portOf(monitor), "--public", "--plain-channels=1", "--retries=0"));

        assertThat(monitor.log()).contains("its sender must use --inspectable");
        assertThat(atServer.text()).doesNotContain("4111");
    }
}
