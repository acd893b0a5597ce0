package dev.sieve.internal.protocol;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.util.Set;

/**
 * How frames lie on the wire.
 *
 * <pre>
 * TLS:    u8 type | u32 length | body    | zeros up to the length's bucket
 * plain:            u32 length | payload | 16-byte MAC
 * </pre>
 */
final class Framing {
    public static final int SECURE_HEADER_BYTES = 5;
    public static final int PLAIN_HEADER_BYTES = 4;

    /** Stands for the length of a plain frame that only keeps its channel alive. */
    public static final int KEEP_ALIVE = -1;

    private static final int SMALLEST_BUCKET_BYTES = 256;
    private static final int BUCKET_STEP_BYTES = 16 * 1024;

    private Framing() {}

    /** Returns a body's length with its padding: a power of two up to 16 KiB, then a multiple of that. */
    public static int padded(int length) {
        if (length <= SMALLEST_BUCKET_BYTES) return SMALLEST_BUCKET_BYTES;
        if (length <= BUCKET_STEP_BYTES) return Integer.highestOneBit(length - 1) << 1;
        return (length + BUCKET_STEP_BYTES - 1) / BUCKET_STEP_BYTES * BUCKET_STEP_BYTES;
    }

    static int maxContentBytes(int lane, boolean views) {
        return views && !Lane.isSecure(lane) ? ViewFrame.MAX_PAYLOAD_BYTES : Protocol.MAX_BLOCK_BYTES;
    }

    /** Returns the credit that a frame uses up. */
    public static int cost(int lane, int length) {
        return (Lane.isSecure(lane) ? padded(length) : length) + Protocol.FRAME_COST_BYTES;
    }

    public static ByteBuf encode(Message message, Set<Feature> features) {
        WireWriter body = new WireWriter(features);
        message.write(body);
        if (body.length() > Protocol.MAX_MESSAGE_BYTES) {
            throw new IllegalStateException(message.type() + " of " + body.length() + " bytes");
        }
        return pad(body.appendTo(begin(message.type(), body.length())));
    }

    /**
     * Returns a frame with its header written and room for the rest. Body and padding share one buffer: written
     * apart, they would make TLS records whose sizes give the body's length away.
     */
    public static ByteBuf begin(FrameType type, int length) {
        return Buffers.direct(SECURE_HEADER_BYTES + padded(length))
                .writeByte(type.code())
                .writeInt(length);
    }

    public static ByteBuf pad(ByteBuf frame) {
        return frame.writeZero(frame.writableBytes());
    }

    /** Frames a whole block without copying it; that needs no padding. Takes over the content. */
    public static ByteBuf wholeSecureBlock(ByteBuf content) {
        if (content.readableBytes() != Protocol.MAX_BLOCK_BYTES) throw new IllegalArgumentException("needs padding");
        ByteBuf header = Buffers.direct(SECURE_HEADER_BYTES).writeByte(FrameType.DATA.code());
        return Buffers.POOL
                .compositeDirectBuffer(2)
                .addComponents(true, header.writeInt(Protocol.MAX_BLOCK_BYTES), content);
    }

    /** Returns an empty buffer for a plain payload, with room before it for the header and after it for the MAC. */
    static ByteBuf beginPlain(int length) {
        return Buffers.direct(PLAIN_HEADER_BYTES + length + Protocol.MAC_BYTES)
                .setIndex(PLAIN_HEADER_BYTES, PLAIN_HEADER_BYTES);
    }

    static ByteBuf plainKeepAlive(byte[] mac) {
        return Buffers.direct(PLAIN_HEADER_BYTES + mac.length)
                .writeInt(KEEP_ALIVE)
                .writeBytes(mac);
    }

    /** Completes a frame that {@link #beginPlain} has started. */
    static ByteBuf plain(ByteBuf payload, byte[] mac) {
        return payload.setInt(0, payload.readableBytes()).readerIndex(0).writeBytes(mac);
    }
}
