package dev.sieve.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Tap;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RoundTripTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(Split.class)
    void anyBytesAndAnyTagsComeBackExact(Split split) throws Exception {
        int port = rig.serve();
        for (int seed = 0; seed < 3; seed++) {
            Random random = new Random(100L * split.name().hashCode() + seed);
            int secure = 1 + random.nextInt(4);
            int plain = seed == 0 ? secure + 1 : random.nextInt(5);
            List<Path> files = List.of(
                    rig.write(
                            seed + "-sound",
                            Letter.random(random, 1 + random.nextInt(30), 60_000)
                                    .text()),
                    rig.write(seed + "-edge", tagAcrossABlockBoundary(random)),
                    rig.write(seed + "-binary", Rig.randomBytes(seed, random.nextInt(20_000))),
                    rig.write(seed + "-scrambled", scrambledMarkup(random)));

            TransferReport report;
            try (SieveClient client = rig.client(
                    port,
                    choices -> choices.marking(Marking.tags())
                            .split(split)
                            .secureChannels(secure)
                            .plainChannels(plain))) {
                report = client.send(Selection.of(files), "");
            }

            String which = "seed " + seed + ", N " + secure + ", M " + plain;
            assertThat(report.files()).as(which).isEqualTo(files.size());
            assertThat(report.channels()).as(which).hasSize(secure + plain);
            assertThat(report.plainBytes() > 0).as(which).isEqualTo(plain > 0);
            for (Path file : files) assertArrived(file);
        }
    }

    @Test
    void theMostChannelsOfBothKindsAllCarryTheirShare() throws Exception {
        Path file = rig.write("wide", "p".repeat(640) + "<$S>" + "s".repeat(632) + "<$E>");

        TransferReport report = rig.client(
                        rig.serve(),
                        client -> client.marking(Marking.tags())
                                .split(Split.ES)
                                .secureChannels(64)
                                .plainChannels(64))
                .send(file, "");

        assertThat(report.channels()).hasSize(128).allMatch(channel -> channel.bytes() == 10);
        assertArrived(file);
    }

    @ParameterizedTest
    @CsvSource({
        "'', tags, 0, 0",
        "'', public, 0, 0",
        "<$S>all secret<$E>, tags, 18, 0",
        "no tags, tags, 7, 0",
        "no secret, public, 0, 9",
        "a<$S>b<$E>c, secure, 11, 0"
    })
    void emptyAllSecretAndNoSecretFilesPass(String text, String kind, long secure, long plain) throws Exception {
        Marking marking = switch (kind) {
            case "tags" -> Marking.tags();
            case "public" -> Marking.allPublic();
            default -> Marking.secureOnly();
        };
        Path file = rig.write("edge", text);
        Tap tap = new Tap();
        Relay relay = rig.own(new Relay(rig.serve(), tap));

        TransferReport report =
                rig.client(relay.port(), client -> client.marking(marking)).send(file, "");

        assertThat(report.secureBytes()).isEqualTo(secure);
        assertThat(report.plainBytes()).isEqualTo(plain);
        assertThat(tap.clearText()).isEqualTo(plain == 0 ? List.of() : List.of(text));
        assertArrived(file);
    }

    @Test
    void aMillionTinySecretsPass() throws Exception {
        Path file = rig.write("million", "ab<$S>1234<$E>".repeat(1_000_000));

        TransferReport report = rig.client(
                        rig.serve(),
                        client -> client.marking(Marking.tags())
                                .split(Split.ES)
                                .secureChannels(2)
                                .plainChannels(3))
                .send(file, "");

        assertThat(report.secureBytes()).isEqualTo(12_000_000);
        assertThat(report.plainBytes()).isEqualTo(2_000_000);
        assertArrived(file);
    }

    @Test
    void aBatchTakesOneSessionAndNoRoundTripForEachFile() throws Exception {
        List<Path> files = new ArrayList<>();
        for (int i = 0; i < 400; i++) files.add(rig.write("file-" + i, "number <$S>" + i + "<$E>"));
        Tap tap = new Tap();
        Relay relay = rig.own(new Relay(rig.serve(), tap));

        rig.client(relay.port(), client -> client.marking(Marking.tags())).send(Selection.of(files), "");

        for (Path file : files) assertArrived(file);
        assertThat(tap.recordings(false, true)).hasSize(1);
        assertThat(tap.recordings(true, false)).hasSize(1);
        // Every round trip needs a TLS record from the server.
        ByteBuffer replies = ByteBuffer.wrap(tap.recordings(true, false).get(0));
        int records = 0;
        for (int at = 0; at + 5 <= replies.limit(); at += 5 + replies.getChar(at + 3)) records++;
        assertThat(records).isBetween(1, files.size() / 2);
    }

    @Test
    void manyClientsSendAtOnce() throws Exception {
        int port = rig.serve();
        List<Callable<Path>> clients = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Path file = rig.write(
                    "client-" + i, Letter.random(new Random(i), 20, 40_000).text());
            SieveClient client =
                    rig.client(port, choices -> choices.marking(Marking.tags()).plainChannels(2));
            clients.add(() -> {
                assertThat(client.send(file, "").plainBytes()).isPositive();
                return file;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        rig.own(threads::shutdownNow);

        for (Future<Path> sent : threads.invokeAll(clients)) assertArrived(sent.get());
    }

    private static String tagAcrossABlockBoundary(Random random) {
        return Letter.letters(random, Protocol.MAX_BLOCK_BYTES - random.nextInt(11)) + "<$s>ab<$E>end";
    }

    private static byte[] scrambledMarkup(Random random) {
        List<String> parts = List.of("<$S>", "<$E>", "<$", "$", "<", ">", "\n", "\u00ff", "text");
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(40); left > 0; left--) text.append(parts.get(random.nextInt(parts.size())));
        return text.toString().getBytes(ISO_8859_1);
    }

    private void assertArrived(Path file) throws IOException {
        assertThat(Files.mismatch(file, rig.inbox().resolve(file.getFileName())))
                .as("first difference in %s", file)
                .isEqualTo(-1);
    }
}
