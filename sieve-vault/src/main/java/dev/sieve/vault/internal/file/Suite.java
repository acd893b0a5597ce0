package dev.sieve.vault.internal.file;

import dev.sieve.vault.internal.cipher.Aead;
import dev.sieve.vault.internal.cipher.Algorithm;

/** A cipher with the framing of its chunks. All chunks but the last are full. */
public enum Suite {
    /** The payload of age v1. Its nonces mark the last chunk, which is empty only in an empty file. */
    AGE("chacha20-poly1305", Algorithm.CHACHA20_POLY1305, 64 * 1024),
    /** C2SP's Cobblestone-256. Its last chunk is the one that is short, and may be empty. */
    AES_256_GCM("aes-256-gcm", Algorithm.AES_256_GCM, 16 * 1024),
    /** The same framing with NaCl's secret boxes. */
    XSALSA20_POLY1305("xsalsa20-poly1305", Algorithm.XSALSA20_POLY1305, 16 * 1024);

    private final String cipherName;
    private final Algorithm algorithm;
    private final int chunkBytes;

    Suite(String cipherName, Algorithm algorithm, int chunkBytes) {
        this.cipherName = cipherName;
        this.algorithm = algorithm;
        this.chunkBytes = chunkBytes;
    }

    public String cipherName() {
        return cipherName;
    }

    public Algorithm algorithm() {
        return algorithm;
    }

    public String extension() {
        return this == AGE ? ".age" : ".sieve";
    }

    /** Returns the size of the chunks of so much plaintext; the file is longer by {@link Envelope#length}. */
    public long encryptedPayloadBytes(long plainBytes) {
        return plainBytes + Aead.TAG_BYTES * chunksFor(plainBytes);
    }

    long chunksFor(long plainBytes) {
        boolean endsFull = this == AGE && plainBytes > 0 && plainBytes % chunkBytes == 0;
        return plainBytes / chunkBytes + (endsFull ? 0 : 1);
    }

    /** An empty payload counts as one chunk, so that opening it fails. */
    long chunksIn(long encryptedBytes) {
        return Math.max(1, (encryptedBytes + encryptedChunkBytes() - 1) / encryptedChunkBytes());
    }

    int chunkBytes() {
        return chunkBytes;
    }

    int encryptedChunkBytes() {
        return chunkBytes + Aead.TAG_BYTES;
    }
}
