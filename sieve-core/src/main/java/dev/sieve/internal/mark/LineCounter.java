package dev.sieve.internal.mark;

import java.io.IOException;

/** Turns offsets into the line and column that an editor shows. It only moves forward. */
final class LineCounter {
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long BELOW_SPACE = 0x2020202020202020L;
    private static final int CHUNK_BYTES = 256 * 1024;

    private final Encoding encoding;
    private long offset;
    private long line = 1;
    private long column = 1;
    private boolean afterReturn;

    LineCounter(Encoding encoding) {
        this.encoding = encoding;
    }

    /** Reads a file again up to an offset: counting lines all the time would slow every sound file. */
    static String locate(Document file, Encoding encoding, long offset) throws IOException {
        LineCounter counter = new LineCounter(encoding);
        DocumentReader reader = DocumentReader.withMargins(file, CHUNK_BYTES);
        while (counter.offset < offset) {
            ReadBuffer read = reader.next();
            if (read == null) break;
            counter.advance(read, offset);
            read.buffer().release();
        }
        return counter.position();
    }

    /** Counts up to {@code target}, or to the end of the read buffer's body. */
    void advance(ReadBuffer read, long target) {
        CodeUnits text = new CodeUnits(read.buffer(), read.limit(), encoding);
        if (offset == 0) offset = (long) encoding.markUnits(read.buffer(), read.limit()) * encoding.unitBytes();
        int end = read.from() + (int) Math.min(read.length(), target - read.offset());
        int at = read.from() + (int) (offset - read.offset());
        while (at < end) {
            boolean wordFits = encoding == Encoding.NARROW && at <= end - Long.BYTES;
            long word = wordFits ? read.buffer().getLongLE(at) : 0;
            if (isPrintableAscii(word)) {
                column += Long.BYTES;
                afterReturn = false;
                at += Long.BYTES;
            } else {
                count(text.lowerCaseAt(at));
                at += encoding.unitBytes();
            }
        }
        offset = read.offsetOf(at);
    }

    String position() {
        return "line " + line + ", column " + column;
    }

    private static boolean isPrintableAscii(long word) {
        return (((word - BELOW_SPACE) | word) & HIGH_BITS) == 0;
    }

    private void count(int unit) {
        boolean continuation =
                encoding == Encoding.NARROW ? (unit & 0xc0) == 0x80 : Character.isLowSurrogate((char) unit);
        if (unit == '\r' || unit == '\n') {
            if (unit == '\r' || !afterReturn) line++;
            column = 1;
        } else if (!continuation) {
            column++;
        }
        afterReturn = unit == '\r';
    }
}
