package dev.sieve.internal.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.util.function.Supplier;

/** Lets a connection choose the buffer of each read. */
final class ReadAllocator extends DefaultMaxMessagesRecvByteBufAllocator {
    static final int TLS_BYTES = 256 * 1024;

    /** Little more than a header, so that nearly all of a plain frame is read where it will stay. */
    static final int BETWEEN_FRAMES_BYTES = 2048;

    private static final int READS_PER_TURN = 16;

    private final Supplier<ByteBuf> buffers;

    ReadAllocator(Supplier<ByteBuf> buffers) {
        super(READS_PER_TURN);
        this.buffers = buffers;
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still names the old handle type.
    public Handle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator ignored) {
                return buffers.get();
            }

            @Override
            public int guess() {
                return TLS_BYTES;
            }
        };
    }
}
