package dev.sieve.monitor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.PlainJoin;
import dev.sieve.mark.Marking;
import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.MonitorListener.Seen;
import dev.sieve.monitor.internal.Relay;
import dev.sieve.policy.Policy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A relay reports the same however a channel's bytes arrive. It changes none of them, and with --block it stops at a finding. */
class RelayFuzzTest extends FuzzTest {
    private final Marking policy;

    private record Outcome(List<Seen> documents, List<String> findings, String passed) {}

    RelayFuzzTest() throws SieveException {
        policy = Policy.parse(
                        "{detect: [card], csv: {secret: [ssn]}, json: {secret: ['$..ssn']}, xml: {secret: ['@ssn']}}")
                .marking();
    }

    @Override
    protected List<byte[]> seeds() {
        return FrameSeeds.documents();
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        String sent = new String(input, ISO_8859_1);
        Outcome watched = relay(input, false, pieceBytes(input));
        assertThat(watched.passed()).isEqualTo(sent);
        Outcome blocked = relay(input, true, input.length);
        assertThat(relay(input, true, pieceBytes(input))).isEqualTo(blocked);
        assertThat(sent).startsWith(blocked.passed());
        if (!blocked.findings().isEmpty()) assertThat(blocked.passed()).isNotEqualTo(sent);
        return blocked.passed().equals(sent) && blocked.documents().stream().anyMatch(Seen::complete);
    }

    private Outcome relay(byte[] frames, boolean block, int pieceBytes) throws IOException {
        Heard heard = new Heard();
        ByteArrayOutputStream passed = new ByteArrayOutputStream();
        Relay.Tap tap = new Monitor(Path.of("target", "fuzz-no-views"), 0, policy, heard)
                .taps(block)
                .open(passed, OutputStream.nullOutputStream(), () -> {});
        tap.pass(true, FrameSeeds.greeting(), FrameSeeds.greeting().length);
        tap.pass(false, new byte[PlainJoin.ANSWER_BYTES], PlainJoin.ANSWER_BYTES);
        passed.reset();
        for (int at = 0; at < frames.length; at += pieceBytes) {
            byte[] piece = Arrays.copyOfRange(frames, at, Math.min(frames.length, at + pieceBytes));
            tap.pass(true, piece, piece.length);
        }
        tap.close();
        return new Outcome(heard.documents, heard.findings, passed.toString(ISO_8859_1));
    }
}
