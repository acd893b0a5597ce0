package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Swar;
import dev.sieve.policy.internal.text.Text;
import java.util.Arrays;

/** A copy of some text as its reader would see it, which knows where each byte came from. It is never longer. */
final class DecodedText {
    private static final int MAX_TAG_BYTES = 1024;

    private final byte[] bytes;
    private final int[] origins;
    private int length;

    private DecodedText(Text source) {
        bytes = new byte[source.to - source.from];
        origins = new int[bytes.length + 1];
    }

    /** Returns the index of the next escape, or else the end. */
    static int nextEscape(Text text, int at) {
        at = nextOpening(text, at);
        while (at < text.to && Escapes.at(text, at) == 0) at = nextOpening(text, at + Text.length(text.decode(at)));
        return Math.min(at, text.to);
    }

    /** Skips to a byte that may open an escape, or to near the end. */
    private static int nextOpening(Text text, int at) {
        byte[] bytes = text.bytes;
        for (int last = text.to - Long.BYTES; at < last; at += Long.BYTES) {
            long word = Swar.load(bytes, at);
            long found = Swar.highOrAnyOf(word, '\\', '&', '%', Escapes.ESC);
            if (found != 0) return at + Swar.first(found);
        }
        return at;
    }

    static DecodedText unescaped(Text text) {
        DecodedText view = new DecodedText(text);
        for (int at = text.from; at < text.to; ) {
            int next = nextEscape(text, at);
            view.copy(text, at, next);
            if (next == text.to) break;
            int escape = Escapes.at(text, next);
            view.add(Escapes.meaning(escape), next);
            at = next + Escapes.length(escape);
        }
        view.origins[view.length] = text.to;
        return view;
    }

    /** Joins text that tags, comments and CDATA part. Where one element ends and another starts, a line ends. */
    static DecodedText withoutTags(Text text) {
        DecodedText view = new DecodedText(text);
        int closedAt = -1;
        for (int at = text.from; at < text.to; ) {
            int b = text.at(at);
            int end = b == '<' ? tagEnd(text, at) : b == ']' && text.has(at, "]]>") ? at + 3 : at;
            if (end == at) view.copy(text, at, ++end);
            else if (text.at(at + 1) == '/') closedAt = end;
            else if (at == closedAt) view.add('\n', at);
            at = end;
        }
        view.origins[view.length] = text.to;
        return view;
    }

    Text text() {
        return new Text(bytes, 0, length);
    }

    /** Returns a sink for finds in this view that passes them on as finds in its source. */
    Finder.Sink toSource(Finder.Sink sink) {
        return (rule, from, to) -> sink.found(rule, origins[from], origins[Math.min(to, length)]);
    }

    private static int tagEnd(Text text, int at) {
        if (text.has(at, "<![cdata[")) return at + "<![cdata[".length();
        Text near = text.part(at, at + MAX_TAG_BYTES);
        int close = near.find(at, '>');
        return close < near.to ? close + 1 : at;
    }

    private void copy(Text text, int from, int to) {
        System.arraycopy(text.bytes, from, bytes, length, to - from);
        for (int at = from; at < to; at++) origins[length++] = at;
    }

    private void add(int meaning, int origin) {
        int start = length;
        if (meaning < 0) bytes[length++] = (byte) -meaning;
        else if (meaning != Escapes.NOTHING) {
            for (char unit : Character.toChars(meaning)) length = Text.encode(unit, bytes, length);
        }
        Arrays.fill(origins, start, length, origin);
    }
}
