package dev.sieve.internal.protocol;

import dev.sieve.internal.os.CipherContext;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates one direction of one plain channel. The nonce is the frame's count, which is never sent, so a frame
 * that is dropped, repeated or moved fails like one that is changed. Confined to the session's thread.
 */
public final class FrameMac implements AutoCloseable {
    public static final int TAG_BYTES = TagFunction.TAG_BYTES;

    /** Below this much, the JDK is done before the native library would have loaded. */
    private static final long NATIVE_AFTER_BYTES = 1 << 20;

    private final MacSuite suite;
    private final byte[] key;
    private boolean mayGoNative;
    private @Nullable TagFunction function;
    private long frames; // Private because a repeated nonce would allow forgery.
    private long bytes;

    FrameMac(MacSuite suite, byte[] key, boolean nativeAllowed) {
        this.suite = suite;
        this.key = key;
        this.mayGoNative = nativeAllowed;
    }

    /** Loads the native library ahead of need, and says whether there is one. */
    public static boolean loadNative() {
        return CipherContext.load();
    }

    /** Returns the tag of the next frame, whose payload is the readable bytes of a direct buffer. */
    public byte[] seal(long block, ByteBuf payload) {
        int length = payload.readableBytes();
        bytes += length;
        byte[] nonce = ByteBuffer.allocate(TagFunction.NONCE_BYTES)
                .putInt(0)
                .putLong(frames)
                .array();
        frames = Math.incrementExact(frames);
        byte[] header = ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(block)
                .putInt(length)
                .array();
        return function().tag(nonce, header, payload.nioBuffers());
    }

    /** Says, in constant time, whether {@code tag} is that of the next frame. After a no, end the session. */
    public boolean verify(long block, ByteBuf payload, byte[] tag) {
        return MessageDigest.isEqual(seal(block, payload), tag);
    }

    private TagFunction function() {
        if (mayGoNative && (bytes > NATIVE_AFTER_BYTES || CipherContext.isLoaded())) {
            mayGoNative = false;
            function = LibcryptoTagFunction.create(suite, key);
        }
        if (function == null) function = new JdkTagFunction(suite, key);
        return function;
    }

    @Override
    public void close() {
        if (function != null) function.close();
        Arrays.fill(key, (byte) 0);
    }
}
