package dev.sieve.internal.protocol;

import dev.sieve.internal.os.CipherContext;
import dev.sieve.internal.os.CipherContext.Cipher;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Tags by the system's OpenSSL, which reads direct buffers where they lie. */
final class LibcryptoTagFunction implements TagFunction {
    private final CipherContext context;

    private LibcryptoTagFunction(CipherContext context) {
        this.context = context;
    }

    /** Returns null if the library does not offer the suite. */
    static @Nullable TagFunction create(MacSuite suite, byte[] key) {
        CipherContext context =
                CipherContext.create(suite == MacSuite.GMAC ? Cipher.AES_256_GCM : Cipher.CHACHA20_POLY1305, key);
        return context == null ? null : new LibcryptoTagFunction(context);
    }

    @Override
    public byte[] tag(byte[] nonce, byte[] header, ByteBuffer[] payload) {
        context.startSealing(nonce);
        context.associate(ByteBuffer.wrap(header));
        for (ByteBuffer part : payload) context.associate(part);
        return context.finishSealing();
    }

    @Override
    public void close() {
        context.close();
    }
}
