package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.transport.Connection;
import dev.sieve.internal.transport.TlsFailures;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.EOFException;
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
        Link session = new Link(
                LinkPair.settings(Role.SERVER, 0),
                new Greeting.Welcome(1, Samples.FEATURES, new byte[0], SessionSecret.generate(), "", 0));
        CompletableFuture<Handshake> greeting = connection.greet(
                Handshake.accept(connection, !Handshake.isPlain(input[0]), session.settings(), id -> session));
        for (int at = 0; at < input.length && channel.isOpen(); at += pieceBytes) {
            channel.writeInbound(Unpooled.wrappedBuffer(input, at, Math.min(pieceBytes, input.length - at)));
        }
        channel.finishAndReleaseAll();
        assertThat(greeting).isDone();
        try {
            Handshake finished = greeting.get();
            return finished.isFirst() + " " + finished.link().welcome().features();
        } catch (ExecutionException e) {
            assertThat(TlsFailures.unwrap(e)).isInstanceOfAny(SieveException.class, EOFException.class);
            return REFUSED + e.getMessage();
        }
    }
}
