package dev.sieve.policy.internal.text;

/** What is past these goes over TLS. docs/limits.md states them. */
public final class Limits {
    public static final int KIB = 1024;
    public static final int MIB = 1024 * KIB;

    /** The longest line of plain text, row of a table and XML tag. It is also the longest piece. */
    public static final int LINE_BYTES = 256 * KIB;
    /** The longest JSON key, and the longest JSON or XML value that rules about content are trusted with. */
    public static final int VALUE_BYTES = 64 * KIB;
    /** How far a match may reach into other lines. */
    public static final int REACH_BYTES = 4 * KIB;
    /** The most text whose marks may still change. */
    public static final int HOLD_BACK_BYTES = 4 * MIB;

    public static final int DEPTH = 256;
    /** How often text may have been escaped, as in JSON that is quoted in JSON that is quoted in a URL. */
    public static final int ESCAPE_LEVELS = 4;

    public static final int DOCUMENT_BYTES = 32 * MIB;

    /** Searching a part can take many times its size, so a small heap lowers this. */
    public static final int PART_BYTES =
            MIB * (int) Math.max(1, Math.min(16, Runtime.getRuntime().maxMemory() / (48 * MIB)));

    public static final int UNPACKED_BYTES = 256 * MIB;
    public static final int PARTS = 10_000;

    private Limits() {}

    public static String inWords(int bytes) {
        return bytes >= MIB ? bytes / MIB + " MiB" : bytes / KIB + " KiB";
    }
}
