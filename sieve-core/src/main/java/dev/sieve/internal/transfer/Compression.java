package dev.sieve.internal.transfer;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.util.Native;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.OutgoingMessage;
import dev.sieve.internal.text.Remedy;
import io.netty.buffer.ByteBuf;

/** Zstandard for single frames. */
final class Compression {
    private static final int LEVEL = 1;

    /** What to tell someone who asks for compression if the library cannot be loaded, and otherwise empty. */
    static final String FAILURE = load();

    private Compression() {}

    private static String load() {
        try {
            Native.load();
            return "";
        } catch (LinkageError | RuntimeException e) {
            return "the sender cannot load zstd, so nothing is compressed; give it a temporary folder that it can write"
                    + " to and run code from, with JAVA_OPTS=-Djava.io.tmpdir=FOLDER";
        }
    }

    /** Returns the payload compressed, or as it is if that is no shorter. Takes over the payload. */
    static ByteBuf shrink(int lane, ByteBuf payload) {
        if (!FAILURE.isEmpty()) return payload;
        int length = payload.readableBytes();
        ByteBuf packed = Buffers.direct(length);
        try {
            int packedLength = Zstd.compress(packed.nioBuffer(0, length - 1), payload.nioBuffer(), LEVEL);
            ByteBuf shrunk = OutgoingMessage.newPayload(lane, packedLength).writeBytes(packed, 0, packedLength);
            payload.release();
            return shrunk;
        } catch (ZstdException noGain) {
            return payload;
        } finally {
            packed.release();
        }
    }

    /** Compresses the last bytes of a payload in place, if that makes them shorter. */
    static void shrinkEnd(ByteBuf payload, int length) {
        if (length == 0) return;
        int start = payload.writerIndex() - length;
        ByteBuf shrunk = shrink(Lane.of(false, 0), payload.retainedSlice(start, length));
        if (shrunk.readableBytes() < length) payload.writerIndex(start).writeBytes(shrunk);
        shrunk.release();
    }

    /** Fills {@code text} exactly and returns it, so a small frame cannot claim much memory. */
    static ByteBuf expand(ByteBuf payload, ByteBuf text) throws SieveException {
        int length = text.capacity();
        try {
            if (Zstd.decompress(text.nioBuffer(0, length), payload.nioBuffer()) == length)
                return text.writerIndex(length);
            throw Faults.violation("a compressed frame does not match its pieces");
        } catch (ZstdException e) {
            throw Faults.violation("a compressed frame is malformed");
        } catch (LinkageError e) {
            throw new SieveException(
                    SieveException.Kind.REFUSED, "the receiver has no zstd library; " + Remedy.NO_COMPRESSION, e);
        }
    }
}
