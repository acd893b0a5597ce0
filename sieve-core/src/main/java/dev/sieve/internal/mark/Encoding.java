package dev.sieve.internal.mark;

import io.netty.buffer.ByteBuf;

/** How a document stores ASCII, which is all that tags are made of. */
enum Encoding {
    /** UTF-8, or any other encoding in which an ASCII character is that one byte. */
    NARROW,
    WIDE_LITTLE_ENDIAN,
    WIDE_BIG_ENDIAN;

    /** Reads the byte order mark. UTF-32 and unmarked UTF-16 count as narrow, where their NULs give them away. */
    static Encoding of(ByteBuf start, int length) {
        int mark = length < 2 ? 0 : start.getUnsignedShort(0);
        if (mark == 0xfeff) return WIDE_BIG_ENDIAN;
        boolean utf32 = length >= 4 && start.getShort(2) == 0;
        return mark == 0xfffe && !utf32 ? WIDE_LITTLE_ENDIAN : NARROW;
    }

    int unitBytes() {
        return this == NARROW ? 1 : 2;
    }

    /** Returns which byte of a unit holds an ASCII character. */
    int lowByte() {
        return this == WIDE_BIG_ENDIAN ? 1 : 0;
    }
}
