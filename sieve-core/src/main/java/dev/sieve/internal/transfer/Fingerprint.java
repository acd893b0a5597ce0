package dev.sieve.internal.transfer;

import dev.sieve.internal.text.RawText;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A quick 64-bit hash, made of CRC-32C, CRC-32 and the length. It is never 0. Anyone can make two inputs collide, so a
 * match must only ever lead to something that is checked, or that is harmless if wrong.
 */
final class Fingerprint {
    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final CRC32C high = new CRC32C();
    private final CRC32 low = new CRC32();
    private long length;

    static long of(String name) {
        byte[] bytes = RawText.encode(name);
        Fingerprint fingerprint = new Fingerprint();
        fingerprint.update(bytes, 0, bytes.length);
        return fingerprint.finish();
    }

    void update(byte[] bytes, int from, int count) {
        high.update(bytes, from, count);
        low.update(bytes, from, count);
        length += count;
    }

    /** Returns the hash of what was given since the last call. */
    long finish() {
        long hash = ((high.getValue() << Integer.SIZE) | low.getValue()) + length * ODD_MULTIPLIER;
        high.reset();
        low.reset();
        length = 0;
        return hash | 1;
    }
}
