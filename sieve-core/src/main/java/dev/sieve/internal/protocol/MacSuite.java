package dev.sieve.internal.protocol;

/** An AEAD that is given only associated data, so that it authenticates and encrypts nothing. */
enum MacSuite {
    /** AES-256-GCM, which is then GMAC (NIST SP 800-38D). */
    GMAC,
    /** RFC 8439, for CPUs without AES instructions. */
    CHACHA20_POLY1305
}
