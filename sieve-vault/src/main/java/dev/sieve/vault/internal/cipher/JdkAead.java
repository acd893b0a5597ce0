package dev.sieve.vault.internal.cipher;

import dev.sieve.internal.os.CipherWarming;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** ChaCha20-Poly1305 and AES-GCM by the JDK. */
final class JdkAead extends Aead {
    private static final CipherWarming WARMING = new CipherWarming(JdkAead::warm);

    private final boolean aes;
    private final SecretKeySpec key;
    private @Nullable Cipher cipher;
    private byte[] lastNonce = new byte[0];
    private long bytes;

    JdkAead(Algorithm algorithm, byte[] key) {
        super(algorithm);
        aes = algorithm == Algorithm.AES_256_GCM;
        this.key = new SecretKeySpec(key, aes ? "AES" : "ChaCha20");
    }

    @Override
    void doEncrypt(byte[] nonce, ByteBuffer plain, ByteBuffer encrypted) {
        run(Cipher.ENCRYPT_MODE, nonce, plain, encrypted);
    }

    @Override
    boolean doDecrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer plain) {
        return run(Cipher.DECRYPT_MODE, nonce, encrypted, plain);
    }

    private boolean run(int mode, byte[] nonce, ByteBuffer in, ByteBuffer out) {
        bytes += in.remaining();
        if (aes) WARMING.after(bytes);
        try {
            // JDK 17's ChaCha20 refuses a nonce twice in a row even for opening, which a player that seeks needs.
            if (cipher == null || (mode == Cipher.DECRYPT_MODE && Arrays.equals(nonce, lastNonce))) {
                cipher = Cipher.getInstance(aes ? "AES/GCM/NoPadding" : "ChaCha20-Poly1305");
            }
            lastNonce = nonce.clone();
            cipher.init(
                    mode, key, aes ? new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce) : new IvParameterSpec(nonce));
            cipher.doFinal(in, out);
            return true;
        } catch (AEADBadTagException forged) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the JDK refused " + algorithm, e);
        }
    }

    private static void warm() {
        ByteBuffer nonce = ByteBuffer.allocate(Algorithm.AES_256_GCM.nonceBytes());
        ByteBuffer plain = ByteBuffer.allocateDirect(64);
        ByteBuffer encrypted = ByteBuffer.allocateDirect(plain.capacity() + TAG_BYTES);
        try (Aead unused = new JdkAead(Algorithm.AES_256_GCM, new byte[KEY_BYTES])) {
            for (int i = 0; i < CipherWarming.CALLS; i++)
                unused.encrypt(nonce.putInt(0, i).array(), plain, encrypted.clear());
        }
    }

    @Override
    public boolean isNative() {
        return false;
    }

    /** The JDK offers no way to wipe its copies. */
    @Override
    void wipe() {
        cipher = null;
    }
}
