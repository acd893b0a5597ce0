package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the two ends tell each other about their channels. */
class FeedbackTest {
    private static final int PLAIN = Lane.of(false, 0);

    private LinkPair pair;

    @BeforeEach
    void join() throws SieveException {
        pair = new LinkPair(3, 1);
    }

    @AfterEach
    void close() {
        pair.close();
    }

    @Test
    void everyIdleChannelCarriesKeepAlivesAndStillWorks() throws SieveException {
        int secureBefore = pair.toServer(1).writes();
        int plainBefore = pair.toServer(PLAIN).writes();
        tick(20);
        sendBlock(PLAIN, 1);
        IncomingFrame frame = pair.server.pollFrames((Block) pair.server.poll()).get(0);

        assertThat(frame.verify().readableBytes()).isOne();
        frame.release();
        assertThat(pair.toServer(1).writes() - secureBefore).isEqualTo(4);
        assertThat(pair.toServer(PLAIN).writes() - plainBefore).isEqualTo(4 + 1);
        assertThat(pair.server.isWhole()).isTrue();
    }

    @Test
    void aForgedKeepAliveIsNoticed() throws SieveException {
        pair.toServer(PLAIN).write(Framing.plainKeepAlive(new byte[Protocol.MAC_BYTES]), () -> {});
        sendBlock(PLAIN, 1);
        Block block = (Block) pair.server.poll();

        assertThatThrownBy(() -> pair.server.pollFrames(block))
                .hasFieldOrPropertyWithValue("kind", SieveException.Kind.INTEGRITY);
    }

    @Test
    void keepAlivesDoNotHideAFrameThatNeverComes() throws SieveException {
        pair.inject(Lane.CONTROL, new Block(List.of(new Block.Frame(1, 0)), List.of(), false));
        assertThat(pair.server.pollFrames((Block) pair.server.poll())).isNull();
        tick(LinkPair.TIMEOUT_TICKS + 1);

        assertThatThrownBy(pair.server::checkAlive).hasMessageContaining("TLS channel 1 stalled");
    }

    /** Only the server ticks, and it sends no ABORT here, so the client can learn of the stall from its pings alone. */
    @Test
    void aLinkThatStallsInOneDirectionEndsAtOurOwnTimeout() {
        for (int i = 0; i < LinkPair.TIMEOUT_TICKS; i++) pair.server.tick();
        assertThat(pair.client.isAlive()).isTrue();
        pair.server.tick();

        assertThatThrownBy(pair.client::checkAlive).hasMessageContaining("nothing reached the server for 5 s");
    }

    @Test
    void aChannelThatHoldsTheOthersUpRestsInProportion() throws SieveException {
        pair.inject(Lane.CONTROL, new Block(List.of(new Block.Frame(1, 0)), List.of(), false));
        assertThat(pair.server.pollFrames((Block) pair.server.poll())).isNull();
        sendBlock(2, Protocol.MAX_BLOCK_BYTES);
        assertThat(pair.client.isResting(1)).isFalse();
        sendBlock(2, Protocol.MAX_BLOCK_BYTES);
        assertThat(pair.client.isResting(1)).isTrue();

        pair.nowNanos += 1000;
        pair.grantUnseen(1);
        pair.nowNanos += 19_000;
        assertThat(pair.client.isResting(1)).isTrue();
        assertThat(pair.client.isResting(2)).isFalse();
        pair.nowNanos += 1000;
        assertThat(pair.client.isResting(1)).isFalse();
    }

    @Test
    void aPeerCannotMakeUsEchoWithoutEnd() {
        pair.toClient().stall();
        for (int i = 0; i < 20_000; i++) pair.inject(Lane.CONTROL, new Signal.RoundTrip(false, 0));

        assertThat(pair.server.unsentBytes(Lane.CONTROL)).isBetween(1L << 20, 3L << 20);
    }

    @Test
    void aSignalCannotClaimMuchMemory() {
        pair.toServer(1)
                .write(
                        Buffers.direct(5).writeByte(FrameType.PING.code()).writeInt(Protocol.MAX_MESSAGE_BYTES),
                        () -> {});

        assertThat(pair.server.isWhole()).isFalse();
    }

    @Test
    void bytesOnAPlainChannelDoNotShowThatThePeerIsThere() {
        pair.toServer(PLAIN).write(Buffers.direct(4).writeInt(1000), () -> {});
        for (int i = 0; i <= LinkPair.TIMEOUT_TICKS; i++) {
            pair.toServer(PLAIN).write(Buffers.direct(1).writeByte(0), () -> {});
            pair.server.tick();
        }

        assertThatThrownBy(pair.server::checkAlive).hasMessageContaining("nothing came from the client");
    }

    private void sendBlock(int lane, int bytes) throws SieveException {
        Block.Step step = new Block.Content(0, 0, new int[] {Block.piece(lane, bytes)});
        pair.sendBlock(List.of(step), Map.of(lane, Buffers.direct(bytes).writerIndex(bytes)), false);
    }

    private void tick(int seconds) {
        for (int i = 0; i < seconds; i++) {
            pair.client.tick();
            pair.server.tick();
        }
    }
}
