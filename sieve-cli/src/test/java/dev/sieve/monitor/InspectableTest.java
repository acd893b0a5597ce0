package dev.sieve.monitor;

import static dev.sieve.monitor.Network.at;
import static dev.sieve.monitor.Network.events;
import static dev.sieve.monitor.Network.evidence;
import static dev.sieve.monitor.Network.exits;
import static dev.sieve.monitor.Network.portOf;
import static dev.sieve.monitor.Network.viewOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How --inspectable goes together with the other commands and flags. */
class InspectableTest {
    private static final String LETTER = "Dear <$S>Ann<$E>, hello.";
    private static final String VIEW = "Dear [secret], hello.";

    @RegisterExtension
    final Rig rig = new Rig();

    private final Network network = new Network(rig);
    private final String keys = "--keys=" + rig.keystore("client");

    @Test
    void aGetShowsTextOnlyIfBothEndsAllowIt() throws Exception {
        Files.writeString(rig.inbox().resolve("letter"), LETTER);
        Served monitor = network.relay(network.serve("--allow-get", "--marked"));
        String remote = at(portOf(monitor)) + "letter";

        exits(
                0,
                Cli.run(
                        rig,
                        "get",
                        keys,
                        remote,
                        network.file("a"),
                        "--inspectable",
                        "--allow-clear",
                        "--clear-names"));
        exits(0, Cli.run(rig, "get", keys, remote, network.file("b"), "--inspectable"));

        assertThat(views(monitor)).containsExactly(VIEW, "[secret]");
        assertThat(events(monitor.output(), "document"))
                .map(each -> each.path("path").asText())
                .containsExactly("letter", "");
        assertThat(List.of(network.file("a"), network.file("b")))
                .allSatisfy(copy -> assertThat(copy).hasContent(LETTER));
    }

    @Test
    void aWatcherShowsEveryFile() throws Exception {
        Served monitor = network.relay(network.serve("--require-inspectable"));
        rig.write("first", LETTER);
        Served.start(
                rig,
                "watch",
                keys,
                rig.source(),
                at(portOf(monitor)),
                "--marked",
                "--inspectable",
                "--settle=0s",
                "--json",
                "--state=" + network.file("state"));
        Rig.await("the first file arrives", () -> network.received().size() == 1);
        Files.move(
                Files.writeString(network.file("second"), "and <$S>more<$E>"),
                rig.source().resolve("second"));
        Rig.await("the second file arrives", () -> network.received().size() == 2);

        assertThat(views(monitor)).containsExactly(VIEW, "and [secret]");
        assertThat(evidence(events(monitor.output(), "document"))).isEqualTo(evidence(network.received()));
    }

    @Test
    void everyKindOfContentIsCounted() throws Exception {
        Served monitor = network.relay(network.serve());
        String remote = at(portOf(monitor));
        rig.write("1 broken", "a <$S>secret without an end");
        try (RandomAccessFile sparse =
                new RandomAccessFile(rig.write("2 sparse", "x".repeat(1 << 20)).toFile(), "rw")) {
            sparse.setLength(8 << 20);
        }
        Files.createSymbolicLink(rig.source().resolve("3 link"), Path.of("1 broken"));
        Path letter = rig.write("4 folder/letter", LETTER);

        exits(0, network.send(portOf(monitor), "--marked", "--inspectable", "--dry-run"));
        exits(0, network.send(portOf(monitor), "--marked", "--inspectable"));
        exits(
                0,
                Cli.run(
                        rig,
                        "send",
                        keys,
                        rig.source().resolve("2 sparse"),
                        remote + "holes",
                        "--inspectable",
                        "--public"));
        exits(0, Cli.run(rig, "send", keys, letter, remote + "unmarked", "--inspectable"));
        exits(0, Cli.run(rig, "send", keys, letter, remote + "stripped", "--inspectable", "--marked", "--strip-tags"));
        exits(
                0,
                Cli.run(
                        Map.of(),
                        Files.readAllBytes(letter),
                        "send",
                        keys,
                        "-",
                        remote + "piped",
                        "--inspectable",
                        "--marked",
                        "--single-pass"));

        assertThat(views(monitor))
                .map(view -> view.replaceAll("x+", "x"))
                .containsExactly("[secret]", "[secret]", VIEW, "x[secret]", "[secret]", VIEW, VIEW);
        assertThat(evidence(events(monitor.output(), "document"))).isEqualTo(evidence(network.received()));
    }

    @Test
    void aFileThatIsInterruptedOrChangedIsShownWhole() throws Exception {
        String text = ("a line of text\n".repeat(100) + "<$S>secret<$E>").repeat(6000);
        Path big = rig.write("big", text);
        int server = network.serve();
        Relay line = rig.own(new Relay(server, (flow, from, to) -> {
            byte[] buffer = new byte[64 * 1024];
            for (int passed = 0, read; passed < 7 << 20 && (read = from.read(buffer)) >= 0; passed += read)
                to.write(buffer, 0, read);
        }));
        exits(3, network.send(line.port(), "--marked", "--inspectable", "--plain-channels=1", "--retries=0"));
        Rig.await(
                "the first session has ended",
                () -> Files.readString(network.file("audit.log")).contains("session-end"));
        assertThat(Rig.filesIn(rig.inbox())).as("a partial file").hasSize(1);
        Served monitor = network.relay(server);

        exits(0, network.send(portOf(monitor), "--marked", "--inspectable"));
        Files.writeString(big, text + "more");
        exits(0, network.send(portOf(monitor), "--marked", "--inspectable"));

        String view = text.replace("<$S>secret<$E>", "[secret]");
        assertThat(views(monitor).equals(List.of(view, view + "more")))
                .as("both views are whole")
                .isTrue();
        assertThat(Files.mismatch(rig.inbox().resolve("big"), big)).isEqualTo(-1);
    }

    @Test
    void aServerRefusesWhatItDoesNotRequire() throws Exception {
        rig.write("a.csv", "id,name,ssn,note\n1,a,b,c\n");
        Path policy = network.policy("policy.yaml", Sample.POLICY);
        Path other = network.policy("other.yaml", "detect: all");
        int port = network.serve("--require-policy", policy, "--require-inspectable");

        assertThat(exits(4, network.send(port, "--policy", policy)).err()).contains("send with --inspectable");
        for (String marking :
                List.of("--secure-only", "--public", "--marked", "--policy=" + other, "--policy=builtin:pii"))
            assertThat(exits(4, network.send(port, "--inspectable", marking)).err())
                    .contains("requires the marking");
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();

        exits(0, network.send(port, "--inspectable", "--policy", Files.copy(policy, network.file("copy.yaml"))));
        exits(0, network.send(network.serve("--require-policy", other), "--policy", other, "--plain-channels=0"));
    }

    @Test
    void aServerThatRequiresTlsRefusesAView() throws Exception {
        rig.write("letter", LETTER);
        exits(4, network.send(network.serve("--require-secure"), "--inspectable"));
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "--inspectable --delta, --delta sends only changes",
        "--inspectable --plain-channels=0, needs a plain channel",
        "--inspectable --encrypt-to=age1mn07vze9k9rx7x5c0a43z9uukf7qh7pen089jjgn5mghqngk0vgsfekuz3, --inspectable",
        "--clear-names, needs --inspectable"
    })
    void flagsThatWouldLeaveNoViewAreRefused(String flags, String reason) throws Exception {
        assertThat(exits(2, network.send(rig.reservePort(), (Object[]) flags.split(" ")))
                        .err())
                .contains(reason);
    }

    @Test
    void sshHasNoChannelToInspect() throws Exception {
        Finished sent = Cli.run(
                rig,
                "send",
                rig.write("letter", LETTER),
                "ssh://127.0.0.1:" + rig.reservePort() + "/a",
                "-e",
                "false",
                "--inspectable");
        assertThat(exits(2, sent).err()).contains("ssh has no plain channel");
    }

    private static List<String> views(Served monitor) throws Exception {
        List<String> views = new ArrayList<>();
        for (JsonNode document : events(monitor.output(), "document")) views.add(viewOf(document));
        return views;
    }
}
