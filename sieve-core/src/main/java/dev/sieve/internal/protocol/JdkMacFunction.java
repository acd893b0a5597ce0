package dev.sieve.internal.protocol;

import dev.sieve.internal.os.CipherWarming;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Computes MACs with the JDK's own ciphers. */
final class JdkMacFunction implements MacFunction {
    private static final int SLICE_BYTES = 16 * 1024;

    private static final CipherWarming WARMING = new CipherWarming(JdkMacFunction::warm);

    private final MacSuite suite;
    private final Cipher cipher;
    private final SecretKeySpec key;
    private final byte[] slice = new byte[SLICE_BYTES];
    private long bytes;

    JdkMacFunction(MacSuite suite, byte[] key) {
        this.suite = suite;
        this.key = new SecretKeySpec(key, suite == MacSuite.GMAC ? "AES" : "ChaCha20");
        try {
            cipher = Cipher.getInstance(suite == MacSuite.GMAC ? "AES/GCM/NoPadding" : "ChaCha20-Poly1305");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + suite, e);
        }
    }

    @Override
    public byte[] mac(byte[] nonce, byte[] header, ByteBuffer[] payload) {
        try {
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    key,
                    suite == MacSuite.GMAC
                            ? new GCMParameterSpec(Protocol.MAC_BYTES * Byte.SIZE, nonce)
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
            if (suite == MacSuite.GMAC) WARMING.after(bytes);
            return cipher.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the JDK refused " + suite, e);
        }
    }

    private static void warm() {
        MacFunction unused = new JdkMacFunction(MacSuite.GMAC, new byte[KEY_BYTES]);
        ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
        byte[] frame = new byte[40];
        for (int i = 0; i < CipherWarming.CALLS; i++)
            unused.mac(nonce.putInt(0, i).array(), frame, new ByteBuffer[0]);
    }
}
