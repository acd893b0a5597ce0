package dev.sieve.monitor;

import static dev.sieve.monitor.Network.events;
import static dev.sieve.monitor.Network.evidence;
import static dev.sieve.monitor.Network.exits;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** tcpdump records a real transfer, and Python and Wireshark judge what is in it. */
class TcpdumpTest {
    private static final String PARSE = """
            import csv, json, sys
            shape = lambda file: [len(row) for row in csv.reader(open(file, newline='', encoding='utf-8'), strict=True)]
            keys = lambda file: [list(json.loads(line)) for line in open(file, encoding='utf-8')]
            table, table_view, lines, lines_view = sys.argv[1:]
            print(shape(table) == shape(table_view), keys(lines) == keys(lines_view), len(keys(lines_view)) > 1000)
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Network network = new Network(rig);

    @Test
    void aCaptureGivesViewsThatParseHoldNoSecretAndMatchTheAuditLog() throws Exception {
        List<Sample> samples = Sample.all(1, 1, 0, 4000);
        Path table = rig.write("a.csv", samples.get(0).text());
        Path lines = rig.write("c.jsonl", samples.get(2).text());
        Path policy = network.policy("policy.yaml", Sample.POLICY);
        int port = network.serve("--require-policy", policy, "--require-inspectable");
        Path capture = network.file("capture.pcap");
        Process tcpdump = capture(port, capture);

        exits(
                0,
                network.send(
                        port,
                        "--policy",
                        policy,
                        "--inspectable",
                        "--clear-names",
                        "--plain-channels=3",
                        "--split=ss"));
        Rig.await(
                "tcpdump has written it all", () -> network.read(capture).out().split("clearSha256", -1).length == 3);
        tcpdump.destroy();
        tcpdump.waitFor();

        String report = exits(0, network.read(capture, "--policy", policy)).out();
        List<JsonNode> documents = events(report, "document");
        assertThat(evidence(documents)).hasSize(2).isEqualTo(evidence(network.received()));
        assertThat(documents)
                .extracting(document -> document.required("path").asText())
                .containsExactly("a.csv", "c.jsonl");
        List<String> views = documents.stream()
                .map(document -> document.required("file").asText())
                .toList();
        assertThat(Programs.run("python3", "-c", PARSE, table, views.get(0), lines, views.get(1)))
                .isEqualTo("True True True\n");
        assertThat(Network.viewOf(documents.get(0))).isEqualTo(samples.get(0).view());
        assertThat(Files.readString(capture, ISO_8859_1)).doesNotContain(Sample.CANARY + "a", Sample.CANARY + "b");
        assertThat(Programs.run("sha256sum", views.get(1)))
                .startsWith(documents.get(1).required("clearSha256").asText());
        assertThat(Programs.run("sha256sum", policy))
                .startsWith(network.received().get(0).required("policy").asText());

        Path converted = network.file("capture.pcapng");
        for (String format : List.of("pcapng", "nsecpcap")) {
            Programs.run("editcap", "-F", format, capture, converted);
            assertThat(exits(0, network.read(converted)).out()).as(format).isEqualTo(report);
        }
        assertDissects(capture, documents);
    }

    private static void assertDissects(Path capture, List<JsonNode> documents) throws Exception {
        List<String[]> rows = Programs.run(
                        "tshark",
                        "-n",
                        "-X",
                        "lua_script:../examples/wireshark/sieve.lua",
                        "-r",
                        capture,
                        "-Y",
                        "sieve",
                        "-o",
                        "tcp.reassemble_out_of_order:TRUE",
                        "-T",
                        "fields",
                        "-e",
                        "sieve.session",
                        "-e",
                        "sieve.channel",
                        "-e",
                        "sieve.path",
                        "-e",
                        "sieve.bytes",
                        "-e",
                        "sieve.malformed",
                        "-e",
                        "_ws.lua.error")
                .lines()
                .filter(line -> line.contains("\t"))
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(column(rows, 0))
                .containsOnly(documents.get(0).required("session").asText());
        assertThat(column(rows, 1)).containsOnly("0", "1", "2");
        assertThat(column(rows, 2)).containsExactlyInAnyOrder("a.csv", "c.jsonl");
        assertThat(column(rows, 3).stream().mapToLong(Long::parseLong).sum())
                .isEqualTo(documents.stream()
                        .mapToLong(document -> document.required("bytes").asLong())
                        .sum());
        assertThat(column(rows, 4)).as("malformed frames").isEmpty();
        assertThat(column(rows, 5)).as("errors in Lua").isEmpty();
    }

    private static List<String> column(List<String[]> rows, int index) {
        return rows.stream()
                .flatMap(row -> List.of(row[index].split(",")).stream())
                .filter(value -> !value.isEmpty())
                .toList();
    }

    /** Records this port on loopback, and nothing else. */
    private Process capture(int port, Path file) throws Exception {
        Programs.run("tcpdump", "--version");
        Path log = network.file("tcpdump.log");
        Process tcpdump = new ProcessBuilder(
                        "tcpdump", "-i", "lo", "-B", "65536", "-U", "--immediate-mode", "-w", "-", "tcp port " + port)
                .redirectOutput(file.toFile())
                .redirectError(log.toFile())
                .start();
        rig.own(tcpdump::destroy);
        Rig.await(
                "tcpdump listens",
                () -> !tcpdump.isAlive() || Files.readString(log).contains("listening on"));
        assumeTrue(tcpdump.isAlive(), "needs the right to capture packets: " + Files.readString(log));
        return tcpdump;
    }
}
