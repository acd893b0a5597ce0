package dev.sieve.internal.protocol;

import static dev.sieve.transfer.Sends.assertDone;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Sends;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a recording of every connection holds. */
class EavesdropperTest {
    private static final String NAME = "merger-with-bluefinch.txt";
    private static final String SECRET = "4111-1111-1111-1111";
    private static final String PUBLIC = "Nothing in this line is worth hiding.\n";
    private static final String SOUND_START = "Card <$S>" + SECRET + "<$E>\n";
    private static final int LINES_HELD_BACK = TagMarker.HOLD_BACK_BYTES / PUBLIC.length();

    @RegisterExtension
    final Rig rig = new Rig();

    private final Tap tap = new Tap();
    private int port;

    @BeforeEach
    void listen() throws IOException {
        port = rig.own(new Relay(rig.serve(), tap)).port();
    }

    @ParameterizedTest
    @EnumSource(Split.class)
    void itFindsThePublicTextAndNoSecretOrName(Split split) throws Exception {
        String text = PUBLIC + SOUND_START + PUBLIC;

        send(text, "--marked", "--split", split, "--secure-channels", 3, "--plain-channels", 1);

        assertThat(tap.found(PUBLIC, SECRET, NAME, "<$S>")).containsExactly(PUBLIC);
        assertThat(tap.clearText()).containsExactly(PUBLIC + "Card \n" + PUBLIC);
        assertThat(tap.recordings(false, false))
                .allMatch(reply -> reply.length == PlainJoin.NONCE_BYTES + SessionSecret.PROOF_BYTES);
    }

    @Test
    void withoutAFlagContentCannotSwitchOnTheClearChannel() throws Exception {
        send(PUBLIC + SOUND_START, "--plain-channels", 2);

        assertThat(tap.found(PUBLIC, SECRET, NAME)).isEmpty();
        assertThat(tap.recordings(false, true)).isEmpty();
    }

    @Test
    void publicContentStillHidesItsName() throws Exception {
        send(PUBLIC, "--public");

        assertThat(tap.found(PUBLIC, NAME)).containsExactly(PUBLIC);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<S>%s<$E>", "< $S>%s<$E>", "&lt;$S&gt;%s&lt;$E&gt;", "<$S>%s<E>", "%s<$E>"})
    void aMistypedTagAtTheEndOfALargeFileKeepsAllOfItInsideTls(String mistake) throws Exception {
        int lines = 2 * LINES_HELD_BACK;

        Finished sent = send(SOUND_START + PUBLIC.repeat(lines) + mistake.formatted(SECRET), "--marked");

        assertThat(tap.found(PUBLIC, SECRET, NAME)).isEmpty();
        assertThat(sent.err())
                .hasLineCount(1)
                .contains(NAME, "line " + (lines + 2), "column", "all of it goes over TLS");
    }

    @Test
    void aFileIsCheckedBeyondWhatASinglePassHoldsBack() throws Exception {
        send(SOUND_START + "<S>" + SECRET + PUBLIC.repeat(2 * LINES_HELD_BACK) + "<$E>", "--marked");

        assertThat(tap.found(PUBLIC, SECRET, NAME)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onePassHoldsBackAMistypedSecretOfTheStatedLength(boolean standardInput) throws Exception {
        String secret = SECRET.repeat((TagMarker.HOLD_BACK_BYTES - "<S><$E>".length()) / SECRET.length());
        String after = "This comes after the fault.\n";
        int lines = 2 * Protocol.MAX_BLOCK_BYTES / PUBLIC.length();
        String text = SOUND_START + PUBLIC.repeat(lines) + "<S>" + secret + "<$E>" + after + SOUND_START + after;

        Finished sent = standardInput
                ? assertDone(Sends.pipe(rig, port, text.getBytes(UTF_8), NAME, "--marked"))
                : send(text, "--marked", "--single-pass");

        assertThat(Files.readString(rig.inbox().resolve(NAME))).isEqualTo(text);
        assertThat(tap.found(PUBLIC, SECRET, NAME, after)).containsExactly(PUBLIC);
        assertThat(sent.err()).hasLineCount(1).contains("line " + (lines + 2), "the rest of it goes over TLS");
    }

    @Test
    void secretsOfNearbyLengthsLookAlike() throws Exception {
        Set<Integer> longestRecords = new HashSet<>();
        for (int length : List.of(2100, 3000, 4000)) {
            Tap each = new Tap();
            Relay relay = rig.own(new Relay(rig.serve(), each));
            assertDone(Sends.send(
                    rig,
                    relay.port(),
                    "--marked",
                    rig.write("s" + length, PUBLIC + "<$S>" + "s".repeat(length) + "<$E>")));
            ByteBuffer records = ByteBuffer.wrap(each.recordings(true, true).get(0));
            int longest = 0;
            for (int at = 0; at + 5 <= records.limit(); at += 5 + records.getChar(at + 3)) {
                longest = Math.max(longest, records.getChar(at + 3));
            }
            longestRecords.add(longest);
        }
        assertThat(longestRecords).hasSize(1).allMatch(length -> length > 4000);
    }

    private Finished send(String text, Object... flags) throws IOException {
        Path file = rig.write(NAME, text);
        Finished sent = assertDone(Sends.send(
                rig, port, Stream.concat(Stream.of(flags), Stream.of(file)).toArray()));
        assertThat(Files.mismatch(file, rig.inbox().resolve(NAME))).isEqualTo(-1);
        return sent;
    }
}
