package dev.sieve.internal.protocol;

import dev.sieve.internal.os.CipherContext;
import dev.sieve.internal.os.CipherContext.Cipher;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Computes MACs with the system's OpenSSL, which reads direct buffers where they lie. */
final class LibcryptoMacFunction implements MacFunction {
    private final CipherContext context;

    private LibcryptoMacFunction(CipherContext context) {
        this.context = context;
    }

    /** Returns null if the library does not offer the suite. */
    static @Nullable MacFunction create(MacSuite suite, byte[] key) {
        CipherContext context =
                CipherContext.create(suite == MacSuite.GMAC ? Cipher.AES_256_GCM : Cipher.CHACHA20_POLY1305, key);
        return context == null ? null : new LibcryptoMacFunction(context);
    }

    @Override
    public byte[] mac(byte[] nonce, byte[] header, ByteBuffer[] payload) {
        context.startEncrypting(nonce);
        context.associate(ByteBuffer.wrap(header));
        for (ByteBuffer part : payload) context.associate(part);
        return context.finishEncrypting();
    }

    @Override
    public void close() {
        context.close();
    }
}
