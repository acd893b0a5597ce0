package dev.sieve.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.PlainJoin;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Samples;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.EOFException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** What a connection makes of a greeting does not depend on how it arrives, and a hang-up always ends the wait. */
class HelloFuzzTest extends FuzzTest {
    private static final String REFUSED = "refused: ";

    @Override
    protected List<byte[]> seeds() {
        Stream<byte[]> plain = Stream.of(
                PlainJoin.start(new byte[Protocol.SESSION_ID_BYTES], 3).opening());
        return Stream.concat(plain, Samples.messages().stream().map(Samples::frame))
                .toList();
    }

    @Override
    protected boolean check(byte[] input) throws InterruptedException {
        if (input.length == 0) return false;
        String outcome = greet(input, input.length);
        assertThat(greet(input, pieceBytes(input))).isEqualTo(outcome);
        return !outcome.startsWith(REFUSED);
    }

    private static String greet(byte[] input, int pieceBytes) throws InterruptedException {
        EmbeddedChannel channel = new EmbeddedChannel();
        Connection connection = new Connection(channel);
        boolean plain = PlainJoin.startsWith(input[0]);
        CompletableFuture<byte[]> greeting = plain
                ? connection.read(PlainJoin.OPENING_BYTES)
                : connection.readMessage().thenApply(Samples::bare);
        for (int at = 0; at < input.length && channel.isOpen(); at += pieceBytes) {
            channel.writeInbound(Unpooled.wrappedBuffer(input, at, Math.min(pieceBytes, input.length - at)));
        }
        channel.finishAndReleaseAll();
        assertThat(greeting).isDone();
        try {
            if (plain)
                assertThat(PlainJoin.read(greeting.get()).lane()).isBetween(Protocol.MAX_CHANNELS, Lane.COUNT - 1);
            return HexFormat.of().formatHex(greeting.get());
        } catch (ExecutionException | SieveException e) {
            assertThat(TlsFailures.unwrap(e)).isInstanceOfAny(SieveException.class, EOFException.class);
            return REFUSED + e.getMessage();
        }
    }
}
