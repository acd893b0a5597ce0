package dev.sieve.monitor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import dev.sieve.cli.Cli;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.MonitorListener.Seen;
import dev.sieve.policy.Policy;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For every format and split, a view is its document with the secrets replaced. {@code -Dview.seed=N} picks other texts. */
class ViewPropertyTest {
    private static final long SEED = Long.getLong("view.seed", 1);

    @RegisterExtension
    final Rig rig = new Rig();

    private Path policy;
    private int server;
    private int sends;

    @BeforeEach
    void serve() throws IOException {
        policy = Files.writeString(rig.root().resolve("policy.yaml"), Sample.POLICY);
        server = rig.serve();
    }

    @ParameterizedTest
    @EnumSource
    void theMonitorGetsEachDocumentWithItsSecretsReplaced(Split split) throws Exception {
        List<Sample> samples = Sample.all(SEED + split.name().hashCode(), SEED, 0, 200);
        for (String flags : List.of("--plain-channels=1", "--plain-channels=3", "--plain-channels=5 --compress")) {
            Heard heard = new Heard();
            Monitor monitor = new Monitor(
                    rig.root().resolve("views"),
                    Long.MAX_VALUE,
                    Policy.load(policy).marking(),
                    heard);
            InetAddress here = InetAddress.getLoopbackAddress();
            try (var relay = new dev.sieve.monitor.internal.Relay(
                    new InetSocketAddress(here, 0),
                    new InetSocketAddress(here, server),
                    monitor.taps(flags.endsWith("3")),
                    heard::onNote)) {
                send(relay.address().getPort(), samples, split, flags + " --inspectable --clear-names");
            }
            Map<String, Seen> seen = new TreeMap<>();
            heard.documents.forEach(document -> seen.put(document.path(), document));
            assertThat(heard.documents).hasSameSizeAs(samples).allMatch(Seen::complete);
            for (Sample sample : samples)
                assertThat(Files.readString(seen.get(sample.name()).file()))
                        .as("%s with %s", sample.name(), flags)
                        .isEqualTo(sample.view());
            assertThat(heard.findings)
                    .as("the sender's own policy finds nothing")
                    .isEmpty();
            assertThat(heard.documents)
                    .allMatch(document -> document.unchecked().isEmpty());
            assertThat(heard.notes).isEmpty();
        }
    }

    @Test
    void inspectPrintsTheView() throws IOException {
        for (Sample sample : Sample.all(SEED, SEED, 0, 50)) {
            Path file = rig.write(sample.name(), sample.text());
            assertThat(Cli.run(rig, "inspect", file, "--policy", policy, "--inspectable", "--clear")
                            .out())
                    .isEqualTo(sample.view());
        }
    }

    /** The adaptive split goes by the clock, so two runs of it may choose other channels. */
    @ParameterizedTest
    @EnumSource
    void thePlainChannelsAddOnlyThePlacesOfTheSecrets(Split split) throws Exception {
        boolean repeatable = split != Split.ADAPTIVE;
        // These are CSV, JSON Lines, XML, plain text, and a file that is all secret.
        for (int format : new int[] {0, 2, 4, 5, 6}) {
            Sample sample =
                    Sample.all(SEED + split.name().hashCode(), SEED, 0, 30).get(format);
            Sample longer =
                    Sample.all(SEED + split.name().hashCode(), SEED + 1, 9, 30).get(format);
            assertThat(longer.text().length()).isGreaterThan(sample.text().length());
            String channels = "--plain-channels=" + (repeatable ? 3 : 1);

            Recorder inspected = record(sample, split, channels + " --inspectable");
            Wire wire = Wire.of(inspected);

            assertThat(inspected.text()).doesNotContain(Sample.CANARY, sample.name());
            assertThat(Wire.of(record(longer, split, channels + " --inspectable")))
                    .as("with other, longer secrets")
                    .isEqualTo(wire);
            Map<Integer, String> today = new TreeMap<>();
            record(sample, split, channels)
                    .payloads()
                    .forEach((channel, payloads) -> payloads.forEach(
                            payload -> today.merge(channel, new String(payload, ISO_8859_1), String::concat)));
            assertThat(wire.withoutPlaceholders())
                    .as("%s without a view", sample.name())
                    .isEqualTo(today);
        }
    }

    /** All that a session's plain frames hold, apart from where its blocks end. */
    private record Wire(List<ViewFrame.Event> events, List<Integer> pieces, Map<Integer, String> texts) {
        static Wire of(Recorder recorder) throws IOException {
            Wire wire = new Wire(new ArrayList<>(), new ArrayList<>(), new TreeMap<>());
            Map<Long, ViewFrame> leads = new TreeMap<>();
            for (Map.Entry<Integer, List<byte[]>> channel : recorder.payloads().entrySet()) {
                for (byte[] payload : channel.getValue()) {
                    ByteBuf rest = Unpooled.wrappedBuffer(payload);
                    ViewFrame head = ViewFrame.read(rest);
                    if (!head.events().isEmpty()) leads.put(head.block(), head);
                    if (rest.isReadable())
                        wire.texts.merge(channel.getKey(), rest.toString(ISO_8859_1), String::concat);
                }
            }
            for (ViewFrame lead : leads.values()) {
                wire.events.addAll(lead.events());
                for (int piece : lead.pieces()) wire.pieces.add(piece);
            }
            return wire;
        }

        Map<Integer, String> withoutPlaceholders() {
            Map<Integer, String> kept = new TreeMap<>();
            Map<Integer, Integer> ends = new TreeMap<>();
            for (int piece : pieces) {
                int channel = ViewFrame.channelOf(piece);
                int end = ends.merge(channel, ViewFrame.lengthOf(piece), Integer::sum);
                String text = texts.get(channel).substring(end - ViewFrame.lengthOf(piece), end);
                if (!ViewFrame.isPlaceholder(piece)) kept.merge(channel, text, String::concat);
            }
            return kept;
        }
    }

    private Recorder record(Sample sample, Split split, String flags) throws IOException {
        Recorder recorder = new Recorder();
        try (Relay relay = new Relay(server, recorder)) {
            send(relay.port(), List.of(sample), split, flags);
        }
        return recorder;
    }

    private void send(int port, List<Sample> samples, Split split, String flags) throws IOException {
        String folder = "send" + ++sends + "/";
        for (Sample sample : samples) rig.write(folder + sample.name(), sample.text());
        Stream<Object> command = Stream.of(
                "send",
                rig.source() + "/" + folder,
                "sieve://127.0.0.1:" + port + "/" + folder,
                "--keys",
                rig.keystore("client"),
                "--policy",
                policy,
                "--split",
                split,
                "--retries=0");
        Finished sent =
                Cli.run(rig, Stream.concat(command, Stream.of(flags.split(" "))).toArray());
        assertThat(sent.exitCode()).as("%s: %s", flags, sent).isZero();
        for (Sample sample : samples)
            assertThat(Files.readString(rig.inbox().resolve(folder + sample.name())))
                    .isEqualTo(sample.text());
    }
}
