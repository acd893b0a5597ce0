package dev.sieve.internal.protocol;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A frame that has arrived whole. Its payload can be reached only through {@link #verify}, on any one thread. */
public final class IncomingFrame {
    private final Block.Frame layout;
    private final ByteBuf bytes;
    private final long blockNumber;
    private final FrameMac.@Nullable Nonce nonce;

    IncomingFrame(Block.Frame layout, ByteBuf bytes, long blockNumber, FrameMac.@Nullable Nonce nonce) {
        this.layout = layout;
        this.bytes = bytes;
        this.blockNumber = blockNumber;
        this.nonce = nonce;
    }

    public int lane() {
        return layout.lane();
    }

    /** Checks the MAC of a plain frame, and returns the payload, which is valid until {@link #release}. */
    public ByteBuf verify() throws SieveException {
        if (Lane.isSecure(lane())) return bytes;
        byte[] mac = ByteBufUtil.getBytes(bytes, layout.bytes(), Protocol.MAC_BYTES);
        ByteBuf payload = bytes.writerIndex(layout.bytes());
        if (MessageDigest.isEqual(requireNonNull(nonce).mac(blockNumber, payload), mac)) return payload;
        throw Faults.forgery(lane(), "a wrong MAC");
    }

    public void release() {
        bytes.release();
    }
}
