package dev.sieve.internal.mac;

import dev.sieve.internal.os.Workers;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Tags by the JDK's own ciphers. */
final class JdkTagFunction implements TagFunction {
    private static final int SLICE_BYTES = 16 * 1024;

    private static final long WARM_AFTER_BYTES = 2 << 20;
    private static final int WARMING_TAGS = 30_000;
    private static final AtomicBoolean WARMED = new AtomicBoolean();

    private final MacSuite suite;
    private final Cipher cipher;
    private final SecretKeySpec key;
    private final byte[] slice = new byte[SLICE_BYTES];
    private long bytes;

    JdkTagFunction(MacSuite suite, byte[] key) {
        this.suite = suite;
        this.key = new SecretKeySpec(key, suite == MacSuite.GMAC ? "AES" : "ChaCha20");
        try {
            cipher = Cipher.getInstance(suite == MacSuite.GMAC ? "AES/GCM/NoPadding" : "ChaCha20-Poly1305");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + suite, e);
        }
    }

    @Override
    public byte[] tag(byte[] nonce, byte[] header, ByteBuffer[] payload) {
        try {
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    key,
                    suite == MacSuite.GMAC
                            ? new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce)
                            : new IvParameterSpec(nonce));
            cipher.updateAAD(header);
            for (ByteBuffer part : payload) {
                while (part.hasRemaining()) {
                    int length = Math.min(SLICE_BYTES, part.remaining());
                    part.get(slice, 0, length);
                    cipher.updateAAD(slice, 0, length);
                    bytes += length;
                }
            }
            if (bytes > WARM_AFTER_BYTES && suite == MacSuite.GMAC && !WARMED.getAndSet(true)) {
                Workers.once("sieve-warm", JdkTagFunction::warm);
            }
            return cipher.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the JDK refused " + suite, e);
        }
    }

    /**
     * The JDK uses the CPU's instructions only once the JIT has compiled their caller, and it hashes a whole frame in
     * one call. That would take gigabytes, so tiny frames under a key that guards nothing make the calls instead.
     */
    private static void warm() {
        TagFunction unused = new JdkTagFunction(MacSuite.GMAC, new byte[KEY_BYTES]);
        ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
        byte[] frame = new byte[40];
        for (int i = 0; i < WARMING_TAGS; i++) unused.tag(nonce.putInt(0, i).array(), frame, new ByteBuffer[0]);
    }
}
