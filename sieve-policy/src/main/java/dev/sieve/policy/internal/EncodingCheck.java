package dev.sieve.policy.internal;

import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Swar;
import dev.sieve.policy.internal.text.Text;

/**
 * Says whether a piece is text in an encoding that the rules can read, and counts its lines.
 *
 * @param binaryAt the index of the first control byte that text does not hold, or -1
 * @param foreignAt the index of the first stretch that is neither UTF-8 nor likely to be Windows-1252, or -1
 */
record EncodingCheck(int lines, int binaryAt, int foreignAt) {
    /** Bell to carriage return, and end-of-file to unit separator. */
    private static final int TEXT_CONTROLS = 0xfc003f80;
    /** Western languages hardly ever have so many accented letters in a row, and other scripts always do. */
    private static final int FOREIGN_RUN_BYTES = 4;

    static EncodingCheck of(Piece piece) {
        Text text = piece.text;
        int lines = 0;
        int foreignAt = -1;
        for (int at = nextUnusual(text.bytes, piece.from, piece.to);
                at < piece.to;
                at = nextUnusual(text.bytes, at, piece.to)) {
            int b = text.at(at);
            if (b >= 0x80) {
                int start = at;
                boolean utf8 = true;
                boolean undefined = false;
                for (int length; at < piece.to && text.at(at) >= 0x80; at += length) {
                    int decoded = text.decode(at);
                    length = Text.length(decoded);
                    utf8 &= length > 1;
                    undefined |= length == 1 && Text.codePoint(decoded) == 0xfffd;
                }
                if (foreignAt < 0 && (undefined || (!utf8 && at - start >= FOREIGN_RUN_BYTES))) foreignAt = start;
                continue;
            }
            if (((TEXT_CONTROLS >> b) & 1) == 0) return new EncodingCheck(lines, at, foreignAt);
            at++;
            if (b == '\n' || (b == '\r' && text.at(at) != '\n')) lines++;
        }
        return new EncodingCheck(lines, -1, foreignAt);
    }

    private static int nextUnusual(byte[] bytes, int at, int to) {
        for (int stop = to - Long.BYTES + 1; at < stop; at += Long.BYTES) {
            long found = Swar.highOrBelow(Swar.load(bytes, at), ' ');
            if (found != 0) return at + Swar.first(found);
        }
        while (at < to && bytes[at] >= ' ') at++;
        return at;
    }
}
