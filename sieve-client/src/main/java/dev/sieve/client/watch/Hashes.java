package dev.sieve.client.watch;

/**
 * Short stand-ins for names and states, never 0. They guard nothing: two names that collide are only offered to the
 * server more often than they need be. State files hold them, so they must not change.
 */
final class Hashes {
    private Hashes() {}

    static long of(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) hash = mix(hash, text.charAt(i));
        return hash == 0 ? 1 : hash;
    }

    static long of(long... values) {
        long hash = values.length;
        for (long value : values) hash = mix(hash, value);
        return hash == 0 ? 1 : hash;
    }

    /** With the constants of SplitMix64 (Steele, Lea and Flood, 2014). */
    private static long mix(long hash, long value) {
        long bits = hash * 0x9e3779b97f4a7c15L + value;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
