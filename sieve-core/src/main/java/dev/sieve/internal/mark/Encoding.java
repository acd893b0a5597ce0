package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.netty.buffer.ByteBuf;
import java.nio.charset.Charset;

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

    /** Also knows UTF-16 without a mark, as a policy does, by two ASCII characters at its start. */
    static Encoding ofText(ByteBuf start, int length) {
        int first = length < Integer.BYTES ? 0 : start.getInt(0);
        if (first != 0 && (first & 0x80ff80ff) == 0) return WIDE_LITTLE_ENDIAN;
        return first != 0 && (first & 0xff80ff80) == 0 ? WIDE_BIG_ENDIAN : of(start, length);
    }

    /** Returns how many units a document's byte order mark takes. */
    int markUnits(ByteBuf start, int length) {
        if (this != NARROW) return of(start, length) == this ? 1 : 0;
        return length >= 3 && start.getUnsignedMedium(0) == 0xefbbbf ? 3 : 0;
    }

    /** Returns the charset that writes each unit as it is. */
    Charset charset() {
        return this == NARROW ? ISO_8859_1 : this == WIDE_BIG_ENDIAN ? UTF_16BE : UTF_16LE;
    }

    int unitBytes() {
        return this == NARROW ? 1 : 2;
    }

    /** Returns which byte of a unit holds an ASCII character. */
    int lowByte() {
        return this == WIDE_BIG_ENDIAN ? 1 : 0;
    }
}
