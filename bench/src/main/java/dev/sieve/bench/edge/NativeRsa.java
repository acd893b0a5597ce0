package dev.sieve.bench.edge;

import com.sun.jna.Memory;
import com.sun.jna.ptr.PointerByReference;
import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.PrivateKey;

/** An RSA-2048 key in OpenSSL, which the paper used too. It works in place on direct buffers, on any thread. */
final class NativeRsa implements AutoCloseable {
    static final int BLOCK_BYTES = 256;

    private static final int RSA_PKCS1_PADDING = 1;
    private static final int RSA_NO_PADDING = 3;
    private static final long NULL = 0;

    private final long rsa;

    NativeRsa(PrivateKey key) throws IOException {
        if (!Calls.BOUND) throw new IOException("measuring needs OpenSSL's libcrypto; install it");
        byte[] encoded = key.getEncoded();
        try (Memory der = new Memory(encoded.length)) {
            der.write(0, encoded, 0, encoded.length);
            long parsed = Calls.d2i_AutoPrivateKey(NULL, new PointerByReference(der), encoded.length);
            if (parsed == NULL) throw new IOException("OpenSSL refused an RSA key");
            rsa = Calls.EVP_PKEY_get1_RSA(parsed);
            Calls.EVP_PKEY_free(parsed);
        }
    }

    void padAndEncrypt(ByteBuffer block, int plainBytes) throws IOException {
        check(Calls.RSA_public_encrypt(plainBytes, block, block, rsa, RSA_PKCS1_PADDING));
    }

    void encrypt(ByteBuffer block) throws IOException {
        check(Calls.RSA_public_encrypt(BLOCK_BYTES, block, block, rsa, RSA_NO_PADDING));
    }

    void decrypt(ByteBuffer block) throws IOException {
        check(Calls.RSA_private_decrypt(BLOCK_BYTES, block, block, rsa, RSA_NO_PADDING));
    }

    private static void check(int bytes) throws IOException {
        if (bytes != BLOCK_BYTES) throw new IOException("OpenSSL refused an RSA block");
    }

    @Override
    public void close() {
        Calls.RSA_free(rsa);
    }

    private static final class Calls {
        static final boolean BOUND = Platform.bind(Calls.class, Platform.LIBCRYPTO);

        static native long d2i_AutoPrivateKey(long reused, PointerByReference der, long length);

        static native long EVP_PKEY_get1_RSA(long key);

        static native void EVP_PKEY_free(long key);

        static native int RSA_public_encrypt(int length, ByteBuffer from, ByteBuffer to, long rsa, int padding);

        static native int RSA_private_decrypt(int length, ByteBuffer from, ByteBuffer to, long rsa, int padding);

        static native void RSA_free(long rsa);
    }
}
