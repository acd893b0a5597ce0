package dev.sieve.vault.internal.file;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.cipher.Aead;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Encrypts and decrypts the chunks of one file by their index. Used by one thread at a time. */
final class ChunkCipher implements AutoCloseable {
    /** Cobblestone's limit, which is 4 PiB there. */
    private static final long MAX_CHUNKS = 1L << 38;

    private final Suite suite;
    private final Aead aead;
    private final byte[] baseNonce;

    ChunkCipher(Suite suite, Aead aead, byte[] baseNonce) {
        this.suite = suite;
        this.aead = aead;
        this.baseNonce = baseNonce;
    }

    /** Encrypts consecutive chunks. They are whole ones unless the file ends with them. */
    void encrypt(long firstIndex, ByteBuffer plain, boolean ends, ByteBuffer out) {
        long count = ends ? suite.chunksFor(plain.remaining()) : plain.remaining() / suite.chunkBytes();
        for (long i = 0; i < count; i++) {
            aead.encrypt(nonce(firstIndex + i, ends && i == count - 1), next(plain, suite.chunkBytes()), out);
        }
    }

    /** Decrypts consecutive chunks. When it throws, {@code out} has advanced over the authentic ones only. */
    void decrypt(long firstIndex, ByteBuffer encrypted, boolean ends, ByteBuffer out, Diagnosis diagnosis)
            throws SieveException {
        long count = suite.chunksIn(encrypted.remaining());
        for (long i = 0; i < count; i++) {
            decryptChunk(
                    firstIndex + i,
                    next(encrypted, suite.encryptedChunkBytes()),
                    ends && i == count - 1,
                    out,
                    diagnosis);
        }
    }

    private void decryptChunk(long index, ByteBuffer chunk, boolean last, ByteBuffer out, Diagnosis diagnosis)
            throws SieveException {
        boolean full = chunk.remaining() == suite.encryptedChunkBytes();
        if (chunk.remaining() < Aead.TAG_BYTES) throw Damage.content("is truncated");
        if (decrypts(index, last, chunk, out)) {
            if (suite != Suite.AGE && last && full) throw Damage.content("is truncated");
            if (suite == Suite.AGE && index > 0 && chunk.remaining() == Aead.TAG_BYTES) {
                throw Damage.content("ends with an empty chunk, which age forbids");
            }
        } else if (full && decrypts(index, !last, chunk, out)) {
            throw Damage.content(last ? "is truncated" : "is extended: bytes follow its end");
        } else {
            throw Damage.content(diagnosis.of(this, index, chunk, last));
        }
    }

    boolean decrypts(long index, boolean last, ByteBuffer chunk, ByteBuffer out) {
        return aead.decrypt(nonce(index, last), chunk, out);
    }

    private byte[] nonce(long index, boolean last) {
        Objects.checkIndex(index, MAX_CHUNKS);
        long counter = suite == Suite.AGE ? (index << Byte.SIZE) | (last ? 1 : 0) : index;
        ByteBuffer nonce = ByteBuffer.wrap(baseNonce.clone());
        int at = baseNonce.length - Long.BYTES;
        return nonce.putLong(at, nonce.getLong(at) ^ counter).array();
    }

    private static ByteBuffer next(ByteBuffer from, int most) {
        ByteBuffer part = from.slice(from.position(), Math.min(most, from.remaining()));
        from.position(from.position() + part.remaining());
        return part;
    }

    Suite suite() {
        return suite;
    }

    boolean isNative() {
        return aead.isNative();
    }

    @Override
    public void close() {
        aead.close();
    }
}
