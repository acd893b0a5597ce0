package dev.sieve.bench.edge;

import dev.sieve.bench.ciphers.Gcrypt;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The edge decrypts AES-128-CBC with the owner's key and encrypts with the viewer's, and so sees the plaintext. */
final class AesReencryption extends Rewriting {
    private static final Gcrypt.Kind KIND = Gcrypt.Kind.AES_128_CBC;
    private static final int BLOCK_BYTES = 16;

    private final byte[] ownersKey = KIND.newKey();
    private final byte[] viewersKey = KIND.newKey();

    /** A random first block does the work of an initialisation vector, and the edge need not treat it apart. */
    @Override
    public byte[] protect(byte[] plain) throws GeneralSecurityException {
        byte[] prefixed = new byte[BLOCK_BYTES + plain.length];
        ByteBuffer.wrap(prefixed)
                .put(new SecureRandom().generateSeed(BLOCK_BYTES))
                .put(plain);
        return cipher(Cipher.ENCRYPT_MODE, ownersKey).doFinal(prefixed);
    }

    @Override
    Pass newPass() throws IOException {
        Gcrypt owners = new Gcrypt(KIND, ownersKey);
        Gcrypt viewers = new Gcrypt(KIND, viewersKey);
        return new Pass() {
            @Override
            public void apply(ByteBuffer blocks) throws IOException {
                owners.decrypt(blocks);
                viewers.encrypt(blocks);
            }

            @Override
            public void close() {
                owners.close();
                viewers.close();
            }
        };
    }

    @Override
    public byte[] view(String origin, String name) throws IOException, GeneralSecurityException {
        byte[] prefixed = cipher(Cipher.DECRYPT_MODE, viewersKey).doFinal(Form.download(origin, name));
        return Arrays.copyOfRange(prefixed, BLOCK_BYTES, prefixed.length);
    }

    private static Cipher cipher(int mode, byte[] key) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[BLOCK_BYTES]));
        return cipher;
    }
}
