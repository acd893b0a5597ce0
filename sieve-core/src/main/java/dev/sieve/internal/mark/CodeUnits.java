package dev.sieve.internal.mark;

import io.netty.buffer.ByteBuf;

/** A buffer seen as code units. Positions are byte indexes, and may lie outside it. */
record CodeUnits(ByteBuf buffer, int limit, Encoding encoding) {
    static final int NONE = -1;

    int unitBytes() {
        return encoding.unitBytes();
    }

    /** Returns the unit at a position with A to Z made small, or {@link #NONE}. */
    int lowerCaseAt(int at) {
        return lowerCase(unitAt(at));
    }

    int unitAt(int at) {
        if (at < 0 || at + unitBytes() > limit) return NONE;
        int unit;
        if (encoding == Encoding.NARROW) unit = buffer.getUnsignedByte(at);
        else if (encoding == Encoding.WIDE_BIG_ENDIAN) unit = buffer.getUnsignedShort(at);
        else unit = buffer.getUnsignedShortLE(at);
        return unit;
    }

    static int lowerCase(int unit) {
        return unit >= 'A' && unit <= 'Z' ? unit + ('a' - 'A') : unit;
    }
}
