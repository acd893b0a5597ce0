package dev.sieve.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Tap;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks what each channel carried against the published rules, written here in the slow and obvious way. */
class SplitOnTheWireTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(names = "ADAPTIVE", mode = EnumSource.Mode.EXCLUDE)
    void eachChannelCarriesWhatTheRuleGivesIt(Split split) throws Exception {
        int port = rig.serve();
        for (int[] counts : new int[][] {{2, 3}, {5, 2}, {1, 4}}) {
            int secure = counts[0];
            int plain = counts[1];
            Random random = new Random(10L * split.name().hashCode() + secure);
            List<Letter> letters = new ArrayList<>();
            List<Path> files = new ArrayList<>();
            for (int i = 0; i < 7; i++) {
                letters.add(Letter.random(random, 1 + random.nextInt(8), 3000));
                files.add(rig.write(secure + "-" + i, letters.get(i).text()));
            }
            Tap tap = new Tap();
            Relay relay = rig.own(new Relay(port, tap));

            TransferReport report = rig.client(
                            relay.port(),
                            client -> client.marking(Marking.tags())
                                    .split(split)
                                    .secureChannels(secure)
                                    .plainChannels(plain))
                    .send(Selection.of(files), "");

            assertThat(tap.clearText())
                    .isEqualTo(share(split, letters.stream().map(Letter::plain).toList(), plain));
            List<String> secrets =
                    share(split, letters.stream().map(Letter::secure).toList(), secure);
            assertThat(report.channels().subList(0, secure))
                    .isEqualTo(secrets.stream()
                            .map(text -> new TransferReport.ChannelUse(true, text.length()))
                            .toList());
            assertThat(tap.recordings(true, true)).hasSize(secure);
        }
    }

    @Test
    void adaptiveGivesABlocksShareOfAListToOneChannel() throws Exception {
        Path file = rig.write("blocks", Letter.ofBlocks(4));
        Tap tap = new Tap();
        Relay relay = rig.own(new Relay(rig.serve(), tap));

        rig.client(relay.port(), client -> client.marking(Marking.tags()).plainChannels(2))
                .send(file, "");

        List<Integer> lengths = new ArrayList<>();
        for (byte[] recording : tap.recordings(false, true)) {
            for (byte[] frame : Tap.framesOf(recording))
                lengths.add(ByteBuffer.wrap(frame).getInt());
        }
        int block = Protocol.MAX_BLOCK_BYTES;
        int secret = "<$S>secret<$E>".length();
        assertThat(lengths)
                .filteredOn(length -> length > 0)
                .containsExactlyInAnyOrder(block - secret, block, block, block, secret);
        assertThat(tap.clearText()).hasSize(2).noneMatch(String::isEmpty);
    }

    private static List<String> share(Split split, List<List<String>> lists, int channels) {
        List<String> carried = new ArrayList<>(Collections.nCopies(channels, ""));
        List<Integer> counts = new ArrayList<>(Collections.nCopies(channels, 0));
        for (List<String> list : lists) {
            if (split == Split.BSS) Collections.fill(counts, 0);
            for (String unit : split == Split.BFS ? List.of(String.join("", list)) : list) {
                if (split == Split.ES || split == Split.BES) {
                    int piece = unit.length() / channels;
                    for (int channel = 0; channel < channels; channel++) {
                        int end = channel == channels - 1 ? unit.length() : (channel + 1) * piece;
                        carried.set(channel, carried.get(channel) + unit.substring(channel * piece, end));
                    }
                } else {
                    int lightest = counts.indexOf(Collections.min(counts));
                    counts.set(lightest, counts.get(lightest) + unit.length());
                    carried.set(lightest, carried.get(lightest) + unit);
                }
            }
        }
        return carried;
    }
}
