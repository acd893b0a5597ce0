package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyCommandsTest {
    private static final Path ORDERS = Path.of("../examples/orders.csv");
    private static final Path POLICY = Path.of("../examples/policies/orders.yaml");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sendPutsOnTheWireOnlyWhatInspectCallsClear() throws Exception {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        Relay relay = rig.own(new Relay(rig.serve(), (flow, from, to) -> {
            byte[] buffer = new byte[8192];
            for (int length = from.read(buffer); length >= 0; length = from.read(buffer)) {
                if (flow.toServer()) wire.write(buffer, 0, length);
                to.write(buffer, 0, length);
            }
        }));
        Finished sent = Cli.run(
                rig,
                "send",
                ORDERS,
                "sieve://localhost:" + relay.port() + "/",
                "--keys",
                rig.keystore("client"),
                "--policy",
                POLICY);
        assertThat(sent.exitCode()).as("%s", sent).isZero();
        assertThat(rig.inbox().resolve("orders.csv")).hasSameBinaryContentAs(ORDERS);
        String clear =
                Cli.run(rig, "inspect", "--policy", POLICY, "--clear", ORDERS).out();
        assertThat(clear).contains("leave at the gate");
        assertThat(wire.toString(ISO_8859_1))
                .contains(clear)
                .doesNotContain("Varga", "example.org", "555-010", "Bluefinch");
    }

    @Test
    void tagsThatAPolicyAloneIgnoresAreWarnedOf() throws Exception {
        String url = "sieve://localhost:" + rig.serve() + "/";
        for (boolean marked : new boolean[] {false, true}) {
            Path letter = rig.write("letter-" + marked, "it is <$S>angina<$E>\n");

            Finished sent = Cli.run(
                    rig,
                    "send",
                    letter,
                    url,
                    "--keys",
                    rig.keystore("client"),
                    "--policy",
                    "builtin:pii",
                    "--marked=" + marked);

            assertThat(sent.exitCode()).as("%s", sent).isZero();
            assertThat(sent.err().contains("add --marked")).as("%s", sent).isEqualTo(!marked);
        }
    }

    @Test
    void serveMarksWhatAGetAllowsClear() throws Exception {
        Files.copy(ORDERS, Files.createDirectories(rig.inbox()).resolve("orders.csv"));
        SieveProcess server = SieveProcess.start(
                rig,
                "serve",
                rig.inbox(),
                "--keys",
                rig.keystore("server"),
                "--listen",
                "127.0.0.1:0",
                "--allow-get",
                "--policy",
                POLICY.toAbsolutePath());
        Finished got = Cli.run(
                rig,
                "get",
                "sieve://localhost:" + server.port() + "/orders.csv",
                rig.source() + "/",
                "--keys",
                rig.keystore("client"),
                "--allow-clear",
                "--json");
        int clear =
                Cli.run(rig, "inspect", "--policy", POLICY, "--clear", ORDERS).rawOut().length;
        assertThat(got.out()).as("%s", got).contains("\"plainBytes\":" + clear);
        assertThat(rig.source().resolve("orders.csv")).hasSameBinaryContentAs(ORDERS);
    }

    @Test
    void watchTakesItsPolicyFromTheConfigFile() throws Exception {
        Files.writeString(rig.root().resolve("p.yaml"), "keywords: Ada");
        Path config = Files.writeString(rig.root().resolve("config.yaml"), """
                remotes:
                  archive: {url: 'sieve://localhost:%d/', keys: keys/client.p12, settle: 0s, policy: p.yaml}
                """.formatted(rig.serve()));
        rig.write("a.txt", "Dear Ada, hello");
        SieveProcess watch = SieveProcess.start(rig, "watch", rig.source(), "archive:", "--config", config, "--json");
        Rig.await("the file's report", () -> watch.outputSoFar().contains("summary"));
        assertThat(watch.outputSoFar()).contains("\"bytes\":15,\"secureBytes\":3,\"plainBytes\":12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"send", "watch"})
    void aWrongPolicyIsRefusedBeforeAnythingIsSent(String command) throws Exception {
        Path policy = Files.writeString(rig.root().resolve("p.yaml"), "detect: all\ncvs: {public: a}\n");
        rig.write("a.txt", "hello");
        Finished refused = Cli.run(
                rig,
                command,
                rig.source(),
                "sieve://localhost:" + rig.serve() + "/",
                "--keys",
                rig.keystore("client"),
                "--policy",
                policy);
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err())
                .contains("p.yaml, line 2: a policy has no key 'cvs'")
                .hasLineCount(1);
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }

    @Test
    void aPolicyExcludesTheOtherWaysToMarkButAddsToTags() throws IOException {
        Path file = rig.write("a.txt", "Hi <$S>Ann<$E> at a@b.org");
        assertThat(Cli.run(rig, "inspect", "--policy", "builtin:pii", "--public", file)
                        .exitCode())
                .isEqualTo(2);
        assertThat(Cli.run(rig, "inspect", "--policy", "", file).exitCode()).isEqualTo(2);
        Finished shown = Cli.run(rig, "inspect", "--policy", "builtin:pii", "--marked", file);
        assertThat(shown.out()).isEqualTo("Hi ⟦<$S>Ann<$E>⟧‹tags› at ⟦a@b.org⟧‹email›\n");
        assertThat(shown.err()).contains("7 B clear (28%)");
    }

    @Test
    void secureOnlyOverridesAPolicyFromTheEnvironment() {
        Map<String, String> environment = Map.of("HOME", rig.root().toString(), "SIEVE_POLICY", "builtin:pii");
        byte[] input = "to a@b.org".getBytes(UTF_8);
        assertThat(Cli.run(environment, input, "inspect", "--clear", "-").out()).isEqualTo("to ");
        assertThat(Cli.run(environment, input, "inspect", "--clear", "--secure-only", "-")
                        .out())
                .isEmpty();
    }

    @Test
    void jsonNamesTheRulesOfEachRange() throws IOException {
        Path file = rig.write("a.txt", "a@b.org and 999-17-5017");
        assertThat(Cli.run(rig, "inspect", "--policy", "builtin:pii", "--json", file)
                        .out())
                .endsWith(
                        "\"bytes\":23,\"secure\":[[0,7],[12,23]],\"rules\":[[\"email\"],[\"phone\",\"ssn\"]],\"secureBytes\":18,\"plainBytes\":5}\n");
    }

    @Test
    void inThePreviewTextStaysText() throws IOException {
        Path file = rig.write("<img src=x>.csv", "<b>,x\n</mark><script>a</script>,</pre>&amp;\033\n<i>\n");
        Path policy = Files.writeString(rig.root().resolve("p.yaml"), "csv: {secret: '<b>'}");
        String page =
                Cli.run(rig, "inspect", "--policy", policy, "--html", file).out();
        assertThat(page)
                .contains(
                        "<mark>&lt;/mark&gt;&lt;script&gt;a&lt;/script&gt;</mark><small>csv:&lt;b&gt;</small>,&lt;/pre&gt;&amp;amp;\\x1b")
                .contains("&lt;img src=x&gt;.csv", "a row has 1 field", "default-src 'none'")
                .doesNotContain("<script", "<img", "<b>", "<i>", "http:", "https:")
                .endsWith("</html>\n");
    }

    @Test
    void aSuggestedPolicyWorksAndQuotesNoValue() throws IOException {
        Finished draft = Cli.run(rig, "inspect", "--suggest", ORDERS);
        assertThat(draft.out()).contains("looks like email").doesNotContain("Varga", "example.org");
        Path policy = Files.writeString(
                rig.root().resolve("p.yaml"), draft.out().replaceAll("# (- \"(qty|price|status)\")", "$1"));
        assertThat(Cli.run(rig, "inspect", "--policy", policy, "--clear", ORDERS)
                        .out())
                .contains("qty,price,status", "3,4.50,shipped")
                .doesNotContain("Varga", "example.org", "gate");
        assertThat(Cli.run(rig, "inspect", "--suggest", rig.write("a.txt", "hello"))
                        .err())
                .contains("is not a table");
    }

    @Test
    void theExampleForReportsFindsItsKeywordFile() throws IOException {
        Path file = rig.write("a.txt", "all is well\n\nthe bluefinch is late\n");
        assertThat(Cli.run(rig, "inspect", "--policy", "../examples/policies/reports.yaml", "--clear", file)
                        .out())
                .isEqualTo("all is well\n\n");
    }
}
