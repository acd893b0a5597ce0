package dev.sieve.vault.internal.cipher;

/** The ciphers, and the choice of who runs them. */
public enum Algorithm {
    CHACHA20_POLY1305(12),
    AES_256_GCM(12),
    /** NaCl's secret box, whose tag comes before the ciphertext. */
    XSALSA20_POLY1305(24);

    private final int nonceBytes;

    Algorithm(int nonceBytes) {
        this.nonceBytes = nonceBytes;
    }

    public int nonceBytes() {
        return nonceBytes;
    }

    /** Returns the fastest implementation at hand, which has its own copy of the key. */
    public Aead create(byte[] key) {
        requireKey(key);
        Aead fast = this == XSALSA20_POLY1305 ? SodiumBox.create(key) : LibcryptoAead.create(this, key);
        return fast == null ? inJava(key) : fast;
    }

    /** Returns the implementation that needs no library loaded, which suits a few bytes better. */
    public Aead inJava(byte[] key) {
        requireKey(key);
        return this == XSALSA20_POLY1305 ? new JavaBox(key) : new JdkAead(this, key);
    }

    /** Loads the native library, and says whether it has this cipher. */
    public boolean isNative() {
        try (Aead probe = create(new byte[Aead.KEY_BYTES])) {
            return probe.isNative();
        }
    }

    private static void requireKey(byte[] key) {
        if (key.length != Aead.KEY_BYTES) throw new IllegalArgumentException("a key of the wrong size");
    }
}
