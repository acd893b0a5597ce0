package dev.sieve.internal.protocol;

import dev.sieve.internal.os.CipherContext;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates one direction of one plain channel. The nonce is the frame's count, which is never sent, so a frame
 * that is dropped, repeated or moved fails like one that is changed.
 */
public final class FrameMac implements AutoCloseable {
    /** Below this much, the JDK is done before the native library would have loaded. */
    private static final long NATIVE_AFTER_BYTES = 1 << 20;

    private final MacSuite suite;
    private final byte[] key;
    private boolean mayGoNative;
    private @Nullable MacFunction function;
    private long frames; // Private because a repeated nonce would allow forgery.
    private long bytes;
    private boolean closed;

    FrameMac(MacSuite suite, byte[] key, boolean nativeAllowed) {
        this.suite = suite;
        this.key = key;
        this.mayGoNative = nativeAllowed;
    }

    /** Returns an authenticator that belongs to no session, for measuring one. It takes over the key. */
    public static FrameMac withKey(String suite, byte[] key, boolean nativeAllowed) {
        return new FrameMac(MacSuite.valueOf(suite), key, nativeAllowed);
    }

    /** Loads the native library ahead of need, and says whether there is one. */
    public static boolean loadNative() {
        return CipherContext.load();
    }

    /** Reserves the nonce of the next frame. The coordinator calls this, in the order of the frames. */
    public Nonce next() {
        frames = Math.incrementExact(frames);
        return new Nonce(frames - 1);
    }

    /** The right to authenticate one frame, on any thread. */
    public final class Nonce {
        private final long count;
        private boolean used;

        private Nonce(long count) {
            this.count = count;
        }

        /** Returns the MAC of a payload, which is the readable bytes of a direct buffer. */
        public byte[] mac(long block, ByteBuf payload) {
            int length = payload.readableBytes();
            byte[] nonce = ByteBuffer.allocate(MacFunction.NONCE_BYTES)
                    .putInt(0)
                    .putLong(count)
                    .array();
            byte[] header = ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                    .putLong(block)
                    .putInt(length)
                    .array();
            synchronized (FrameMac.this) {
                if (used || closed) throw new IllegalStateException("the nonce is used, or the key is gone");
                used = true;
                bytes += length;
                return function().mac(nonce, header, payload.nioBuffers());
            }
        }
    }

    private MacFunction function() {
        if (mayGoNative && (bytes > NATIVE_AFTER_BYTES || CipherContext.isLoaded())) {
            mayGoNative = false;
            function = LibcryptoMacFunction.create(suite, key);
        }
        if (function == null) function = new JdkMacFunction(suite, key);
        return function;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (function != null) function.close();
        Arrays.fill(key, (byte) 0);
    }
}
