package dev.sieve.policy.internal.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at once. No match is missed, but a byte after one may be flagged wrongly. */
public final class Swar {
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Swar() {}

    public static long load(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static long equalTo(long word, int ascii) {
        return below(word ^ (ONES * ascii), 1);
    }

    /** Flags each byte that is one of three. */
    public static long anyOf(long word, int one, int two, int three) {
        return (minus(word, one) | minus(word, two) | minus(word, three)) & ~word & HIGH_BITS;
    }

    /** Flags each byte that is not ASCII, or is one of four. */
    public static long highOrAnyOf(long word, int one, int two, int three, int four) {
        return (minus(word, one) | minus(word, two) | minus(word, three) | minus(word, four) | word) & HIGH_BITS;
    }

    /** Flags each of $ % & ' : < =, the backslash, the opening brace, the tab and the line ends. */
    public static long syntax(long word) {
        long signs = minus(word | (ONES * 3), '\'') | minus(word | ONES, '=') | minus(word, ':') | minus(word, '\\');
        return (signs | minus(word, '{') | (word - ONES * ('\r' + 1))) & ~word & HIGH_BITS;
    }

    public static long highOrBelow(long word, int ascii) {
        return ((word - ONES * ascii) | word) & HIGH_BITS;
    }

    /** Flags each double quote, control byte and {@code ascii}. Flipping one bit swaps the quote and the space. */
    public static long quoteOrControlOr(long word, int ascii) {
        return (((word ^ (ONES * ('"' ^ ' '))) - ONES * (' ' + 1)) | minus(word, ascii)) & ~word & HIGH_BITS;
    }

    public static long below(long word, int ascii) {
        return (word - ONES * ascii) & ~word & HIGH_BITS;
    }

    /** Packs flags into eight bits. */
    public static long gather(long flags) {
        return (flags * 0x0002040810204081L) >>> (Long.SIZE - Long.BYTES);
    }

    /** Flags each byte that is not a digit. */
    public static long notDigits(long word) {
        long values = word ^ (ONES * '0');
        return (((values & ~HIGH_BITS) + ONES * (0x80 - 10)) | values) & HIGH_BITS;
    }

    public static int first(long flags) {
        return Long.numberOfTrailingZeros(flags) >>> 3;
    }

    /** Borrows from the high bit of each byte that is equal. */
    private static long minus(long word, int ascii) {
        return (word ^ (ONES * ascii)) - ONES;
    }
}
