package dev.sieve.monitor;

import static dev.sieve.monitor.Network.events;
import static dev.sieve.monitor.Network.evidence;
import static dev.sieve.monitor.Network.exits;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.cli.Cli;
import dev.sieve.monitor.internal.Capture;
import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.MonitorListener.Seen;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The monitor reads real sessions from captures of every kind and quality. */
class CaptureTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Network network = new Network(rig);
    private final Random random = new Random(1);
    private final Recorder recorder = new Recorder();

    @Test
    void sessionsAtOnceAreRebuiltFromShuffledAndRepeatedSegments() throws Exception {
        int port = tap();
        for (String flag : List.of("--compress", "--clear-names")) {
            for (int i = 0; i < 3; i++) rig.write(flag + i, ("line " + flag + " <$S>secret<$E>\n").repeat(300 * i));
            exits(0, network.send(port, "--marked", "--inspectable", "--plain-channels=3", "--split=es", flag));
        }
        List<String> received = evidence(network.received());
        assertThat(received).hasSize(6);

        for (Wiretap.Link link : Wiretap.Link.values()) {
            for (int kind = 0; kind < 8; kind++) {
                Wiretap tap = new Wiretap(
                        link,
                        (kind & 1) != 0,
                        (kind & 2) != 0,
                        kind < 4 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
                // The second copy is cut elsewhere, so segments overlap.
                List<byte[]> packets = tap.packets(recorder.streams(), random, 1400);
                packets.addAll(tap.packets(recorder.streams(), random, 900).stream()
                        .filter(packet -> random.nextBoolean())
                        .toList());
                Collections.shuffle(packets, random);

                assertThat(read(tap.file(packets)).documents.stream()
                                .map(CaptureTest::evidenceOf)
                                .sorted())
                        .as("%s", tap)
                        .isEqualTo(received);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--compress", "--clear-names"})
    void aDocumentWithAGapIsNeverShownAsWhole(String flag) throws Exception {
        for (int i = 0; i < 4; i++)
            rig.write("file" + i, Sample.all(i, i, 0, 30).get(2).text());
        // The limit makes blocks short, so that a file has several.
        exits(
                0,
                network.send(
                        tap(), "--public", "--inspectable", "--plain-channels=2", "--split=es", "--bwlimit=60K", flag));
        List<String> received = evidence(network.received());
        List<byte[]> packets = Wiretap.USUAL.packets(recorder.streams(), random, 600);

        int harmed = 0;
        for (int lost = 0; lost < packets.size(); lost++) {
            List<byte[]> rest = new ArrayList<>(packets);
            byte[] packet = rest.remove(lost);
            // A snapshot length that is too short leaves the front of a packet.
            if (lost % 3 == 0) rest.add(lost, Arrays.copyOf(packet, packet.length - 1));
            Heard heard = read(Wiretap.USUAL.file(rest));

            List<Seen> whole = heard.documents.stream().filter(Seen::complete).toList();
            assertThat(whole.stream().map(CaptureTest::evidenceOf))
                    .as("without packet %d", lost)
                    .isSubsetOf(received);
            if (whole.size() == received.size()) continue;
            harmed++;
            assertThat(heard.documents)
                    .as("without packet %d; %s", lost, heard.notes)
                    .anyMatch(document -> !document.complete());
            assertThat(heard.documents)
                    .allMatch(each -> each.complete()
                            || each.file() == null
                            || each.file().toString().endsWith(".incomplete"));
        }
        assertThat(harmed).isGreaterThan(packets.size() / 3);
    }

    @Test
    void aFindingNamesTheRuleAndTheLineButNotTheValue() throws Exception {
        rig.write("notes", "one\n<$S>a\nb<$E>\npay with 4111 1111 1111 1111\n");
        exits(0, network.send(tap(), "--marked", "--inspectable"));

        Finished report = exits(6, network.read(capture(), "--policy", network.policy("cards.yaml", "detect: [card]")));

        JsonNode session = network.received().get(0).required("session");
        assertThat(events(report.out(), "finding"))
                .map(JsonNode::toString)
                .containsExactly("{\"event\":\"finding\",\"session\":" + session
                        + ",\"document\":1,\"line\":3,\"rule\":\"card\"}");
        assertThat(report.toString()).doesNotContain("4111 1111");
        byte[] piped = Files.readAllBytes(capture());
        assertThat(exits(0, Cli.run(Map.of(), piped, "monitor", "--pcap=-", "--out", network.file("more")))
                        .out())
                .endsWith("1 document, 0 incomplete\n");
    }

    @Test
    void aFullFolderKeepsNoViewButStillReportsIt() throws Exception {
        rig.write("big", "text\n".repeat(20_000));
        rig.write("small", "text\n");
        exits(0, network.send(tap(), "--public", "--inspectable"));

        Finished report = exits(7, network.read(capture(), "--max-disk=50K"));

        List<JsonNode> documents = events(report.out(), "document");
        assertThat(evidence(documents)).isEqualTo(evidence(network.received()));
        assertThat(documents).map(document -> document.has("file")).containsExactly(false, true);
        assertThat(Rig.filesIn(network.file("views"))).hasSize(1);
        assertThat(report.err()).contains("--max-disk");
    }

    @Test
    void emptyFoldersCountTowardsTheLimit() throws Exception {
        rig.write("small", "text\n");
        exits(0, network.send(tap(), "--public", "--inspectable"));
        for (int i = 0; i < 20; i++) Files.createDirectories(network.file("views/" + i));
        exits(7, network.read(capture(), "--max-disk=50K"));
    }

    @Test
    void whatCannotBeReadIsExplained() throws Exception {
        Path letter = rig.write("letter", "a <$S>b<$E> c, and some more words");
        exits(0, network.send(tap(), "--marked", "--plain-channels=1"));

        assertThat(exits(0, network.read(capture())).err()).contains("its sender must use --inspectable");
        assertThat(exits(2, network.read(letter)).err()).contains("not a capture");
        assertThat(exits(2, network.read(network.file("missing"))).err()).contains("cannot read the capture");
        Path cut = Files.write(network.file("cut"), Arrays.copyOf(Files.readAllBytes(capture()), 50));
        assertThat(network.read(cut).err()).contains("ends in the middle of a packet", "no start of a plain channel");
    }

    private int tap() throws Exception {
        return rig.own(new Relay(network.serve(), recorder)).port();
    }

    private Path capture() throws IOException {
        return Files.write(
                network.file("capture"), Wiretap.USUAL.file(Wiretap.USUAL.packets(recorder.streams(), random, 1400)));
    }

    private Heard read(byte[] capture) throws IOException {
        Heard heard = new Heard();
        Capture.read(
                new ByteArrayInputStream(capture), new Monitor(network.file("views"), Long.MAX_VALUE, null, heard));
        return heard;
    }

    private static String evidenceOf(Seen seen) {
        return "\"" + seen.session() + "\" " + seen.document() + " \"" + seen.clearSha256() + "\"";
    }

    @Test
    void aTransferWithoutAViewIsReportedAndFailsAStrictRun() throws Exception {
        rig.write("letter", "Dear <$S>Ann<$E>, hello.");
        exits(0, network.send(tap(), "--marked"));
        Path capture = Files.write(
                network.file("capture"), Wiretap.USUAL.file(Wiretap.USUAL.packets(recorder.streams(), random, 600)));
        String out = "--out=" + network.file("strict");

        assertThat(exits(0, Cli.run(rig, "monitor", "--pcap", capture, out, "--json"))
                        .out())
                .contains("\"event\":\"warning\"", "--inspectable");
        assertThat(exits(6, Cli.run(rig, "monitor", "--pcap", capture, out, "--strict"))
                        .out())
                .contains("1 warning");
    }
}
