package dev.sieve.policy.internal.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at once. In most results only the lowest flagged byte is sure to be right. */
public final class Lanes {
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Lanes() {}

    public static long load(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static long equalTo(long word, int ascii) {
        return below(word ^ (ONES * ascii), 1);
    }

    public static long below(long word, int ascii) {
        return (word - ONES * ascii) & ~word & HIGH_BITS;
    }

    /** As {@link #equalTo}, but every flag is right. */
    public static long allEqualTo(long word, int ascii) {
        long differences = word ^ (ONES * ascii);
        return ~(((differences & ~HIGH_BITS) + ~HIGH_BITS) | differences) & HIGH_BITS;
    }

    /** Flags each byte that is not a digit. */
    public static long notDigits(long word) {
        long values = word ^ (ONES * '0');
        return (((values & ~HIGH_BITS) + ONES * (0x80 - 10)) | values) & HIGH_BITS;
    }

    public static int first(long flags) {
        return Long.numberOfTrailingZeros(flags) >>> 3;
    }
}
