package dev.sieve.policy.internal.text;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns UTF-16 into the narrow text that rules read, and finds each byte's place in that text. Takes bytes in order. */
public final class Utf16 {
    private static final int NARROW_RUN_UNITS = 5;

    private final boolean bigEndian;
    private int firstByte = -1;
    private long textOffset;
    private long narrowRun;

    Utf16(boolean bigEndian) {
        this.bigEndian = bigEndian;
    }

    /** Knows UTF-16 by its byte order mark, or else by two ASCII characters at its start. */
    public static @Nullable Utf16 of(Text start) {
        int mark = (start.at(0) << 8) | start.at(1);
        if (mark == 0xfeff || mark == 0xfffe) return new Utf16(mark == 0xfeff);
        if (start.to < 4 || (start.at(0) == 0) == (start.at(1) == 0)) return null;
        return (start.at(0) == 0 ? start.at(2) : start.at(3)) == 0 ? new Utf16(start.at(0) == 0) : null;
    }

    public Utf16 fromStart() {
        return new Utf16(bigEndian);
    }

    public ByteBuffer narrow(ByteBuffer wide) {
        byte[] text = new byte[mostTextBytes(wide.remaining())];
        int length = 0;
        while (wide.hasRemaining()) {
            int unit = take(wide.get());
            if (unit < 0) continue;
            length = Text.encode((char) unit, text, length);
            // These bytes are in no encoding, so the encoding puts them in doubt.
            if (endsNarrowRun(unit)) Arrays.fill(text, length - 3, length, (byte) 0xff);
        }
        return ByteBuffer.wrap(text, 0, length);
    }

    /** Returns for each byte where its character starts in the text, counted from {@link #textOffset()}. */
    public int[] places(ByteBuffer wide) {
        int[] places = new int[wide.remaining()];
        int place = 0;
        for (int i = 0; i < places.length; i++) {
            places[i] = place;
            int unit = take(wide.get());
            if (unit >= 0) place += unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3;
        }
        textOffset += place;
        return places;
    }

    public long textOffset() {
        return textOffset;
    }

    public boolean endsInUnit() {
        return firstByte >= 0;
    }

    public static int mostTextBytes(int wideBytes) {
        return 3 * (wideBytes / 2 + 1);
    }

    /** Text that another program appended in UTF-8 reads as ideographs, in which no rule would find anything. */
    private boolean endsNarrowRun(int unit) {
        int high = unit >> 8;
        int low = unit & 0xff;
        boolean asciiPair = high >= '\t' && high < 0x7f && low < 0x7f;
        // Kana, Indic letters and ruled lines are pairs of ASCII bytes too.
        if (!asciiPair) narrowRun = 0;
        else if (high >= ' ' && high != 0x30 && high != 0x25) narrowRun++;
        return narrowRun >= NARROW_RUN_UNITS;
    }

    private int take(byte b) {
        int first = firstByte;
        firstByte = first < 0 ? b & 0xff : -1;
        if (first < 0) return -1;
        return bigEndian ? (first << 8) | (b & 0xff) : ((b & 0xff) << 8) | first;
    }
}
