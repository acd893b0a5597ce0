package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;

/** Finds private keys in PEM, OpenPGP and PuTTY form. One that is never closed runs to the document's end. */
final class PrivateKeys implements Finder {
    private static final String RULE = Detector.PRIVATE_KEY.rule();
    private static final int MAX_LABEL_BYTES = 64;

    @Override
    public void find(Text text, Sink sink) {
        for (int at = start(text, text.from); at < text.to; at = start(text, at)) {
            int end = end(text, at);
            sink.found(RULE, at, end < 0 ? text.to : end);
            if (end < 0) return;
            at = end;
        }
    }

    /** Follows a key from one piece into the next. */
    static Stage across(PendingMarks marks) {
        return new Stage() {
            private boolean open;

            @Override
            public void scan(Piece piece) {
                if (!open && !piece.findings().containsKey(RULE)) return;
                Text text = piece.text.part(piece.from, piece.to + MAX_LABEL_BYTES);
                for (int at = open ? piece.from : start(text, piece.from); at < piece.to; at = start(text, at)) {
                    int end = end(text, at);
                    open = end < 0;
                    marks.mark(RULE, piece.offsetOf(at), piece.offsetOf(open ? piece.to : end));
                    if (open) return;
                    at = end;
                }
            }
        };
    }

    private static int start(Text text, int from) {
        for (int at = text.find(from, '-'); at < text.to; at = text.find(at + 1, '-')) {
            if (text.has(at, "-user-key-file") && text.has(at - 5, "putty")) return Math.max(from, at - 5);
            int word = text.at(at + 1) == ' ' ? at + 2 : at + 1;
            if (text.has(word, "begin ") && afterLabel(text, word) >= 0)
                return Math.max(from, text.skipBack(at, Ascii.DASH, 4));
        }
        return text.to;
    }

    private static int end(Text text, int from) {
        for (int at = text.find(from, '-'); at < text.to; at = text.find(at + 1, '-')) {
            if (text.has(at, "-mac:")) return text.skip(at + "-mac:".length(), Ascii.BLANK | Ascii.HEX);
            int word = text.at(at + 1) == ' ' ? at + 2 : at + 1;
            int end = text.has(word, "end ") ? afterLabel(text, word) : -1;
            if (end >= 0) return end;
        }
        return -1;
    }

    /** Returns the index after a label that names a private key and its hyphens, or -1 for any other label. */
    private static int afterLabel(Text text, int word) {
        int end = text.skip(word, Ascii.ALNUM | Ascii.BLANK, MAX_LABEL_BYTES);
        for (int at = word; at < end; at++) {
            if (text.has(at, "private") || text.has(at, "secret") || text.has(at, "static key"))
                return text.skip(end, Ascii.DASH, 5);
        }
        return -1;
    }
}
