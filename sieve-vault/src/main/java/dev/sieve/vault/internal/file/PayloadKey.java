package dev.sieve.vault.internal.file;

import dev.sieve.vault.internal.age.Secret;

/** The key of one file's chunks. Any thread may take a cipher from it. */
final class PayloadKey implements AutoCloseable {
    private final Suite suite;
    private final Secret key;
    private final byte[] baseNonce;

    PayloadKey(Suite suite, Secret key, byte[] baseNonce) {
        this.suite = suite;
        this.key = key;
        this.baseNonce = baseNonce;
    }

    Suite suite() {
        return suite;
    }

    /** Synchronised, so that no cipher copies a key that is half wiped. */
    synchronized ChunkCipher newCipher() {
        return new ChunkCipher(suite, suite.algorithm().create(key.expose()), baseNonce);
    }

    synchronized PayloadKey copy() {
        return new PayloadKey(suite, new Secret(key.expose().clone()), baseNonce);
    }

    @Override
    public synchronized void close() {
        key.close();
    }
}
