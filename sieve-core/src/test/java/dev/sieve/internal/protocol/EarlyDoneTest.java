package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EarlyDoneTest {
    /** A removal offers nothing, so its DONE follows its PUT without waiting for the server. */
    @Test
    void aServerWhoseWindowIsShutTakesOneDoneAndNoMore() throws Exception {
        Handshake handshake = Handshake.accept(LinkPair.NOWHERE, true, LinkPair.settings(Role.SERVER, 0), id -> null);
        handshake.receiveGreeting(bytesOf(new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, Set.of())));
        Inlet inlet = handshake.join();
        Link link = handshake.link();
        try {
            inlet.feed(Unpooled.wrappedBuffer(bytesOf(Signal.Empty.DONE)));
            link.checkAlive();

            inlet.feed(Unpooled.wrappedBuffer(bytesOf(Signal.Empty.DONE)));
            assertThatThrownBy(link::checkAlive).hasMessageContaining("DONE before any request");
        } finally {
            link.close(null);
        }
    }

    private static byte[] bytesOf(Message message) {
        ByteBuf frame = Framing.encode(message, Set.of());
        try {
            return ByteBufUtil.getBytes(frame);
        } finally {
            frame.release();
        }
    }
}
