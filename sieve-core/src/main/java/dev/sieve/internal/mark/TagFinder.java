package dev.sieve.internal.mark;

import org.jspecify.annotations.Nullable;

/** Finds the tags and faults that start in a read buffer's body. Read buffers can be taken in any order. */
final class TagFinder {
    /** Hears of tags in order. */
    interface Listener {
        void onTag(boolean opens, long start, long end);
    }

    /** After this many anchors outside tags, it pays to rule out the next ones by a table. */
    private static final int MANY_FALSE_HITS = 8;

    private final Tag open;
    private final Tag close;
    private final Encoding encoding;
    private final AnchorSearch search;
    private final NearMisses nearMisses;
    private final boolean checked;
    private int falseHits;

    /** If the text has been {@code checked}, and is known by its fingerprint, only its tags are looked for. */
    TagFinder(TagPair tags, Encoding encoding, boolean checked) {
        open = tags.open();
        close = tags.close();
        this.encoding = encoding;
        this.checked = checked;
        search = new AnchorSearch(open.anchor(), close.anchor(), encoding == Encoding.NARROW);
        nearMisses = new NearMisses(tags, encoding);
    }

    /** Tells {@code markup} of each tag, and then {@code listener} if the tag was in its place. Stops at a fault. */
    void scan(ReadBuffer read, Markup markup, Listener listener) {
        CodeUnits text = new CodeUnits(read.buffer(), read.limit(), encoding);
        int unit = encoding.unitBytes();
        // An anchor beyond the body can belong to something that starts inside it.
        int end = Math.min(read.limit(), read.to() + NearMiss.REACH_UNITS * unit);
        int escaped = checked ? NearMiss.NO_MATCH : nearMisses.firstEscaped(read, text, end);
        findTags(read, text, escaped == NearMiss.NO_MATCH ? end : escaped, markup, listener);
        if (escaped != NearMiss.NO_MATCH) markup.fail(Markup.Fault.NEAR_MISS, read.offsetOf(escaped));
    }

    private void findTags(ReadBuffer read, CodeUnits text, int end, Markup markup, Listener listener) {
        int unit = encoding.unitBytes();
        search.start(read, end);
        for (int hit = search.next(); hit < end; hit = search.next()) {
            if (falseHits >= MANY_FALSE_HITS && isHarmless(read, hit)) continue;
            int at = hit - encoding.lowByte();
            boolean aligned = (read.offsetOf(at) & (unit - 1)) == 0;
            Tag tag = aligned ? anchoredAt(text, at) : null;
            if (tag == null) {
                if (encoding == Encoding.NARROW && falseHits < MANY_FALSE_HITS) falseHits++;
                if (!checked) suspect(read, text, hit, aligned, markup);
            } else if (read.inBody(tag.startFor(text, at))) {
                long start = read.offsetOf(tag.startFor(text, at));
                long tagEnd = start + (long) tag.length() * unit;
                if (markup.accept(tag == open, start, tagEnd)) listener.onTag(tag == open, start, tagEnd);
            }
            if (markup.fault() != null) return;
        }
    }

    private boolean isHarmless(ReadBuffer read, int hit) {
        int pair = read.buffer().getUnsignedShortLE(hit); // The terminator follows the last byte.
        return (pair & 0xff) != 0 && nearMisses.isHarmlessBefore(pair >>> Byte.SIZE);
    }

    private @Nullable Tag anchoredAt(CodeUnits text, int at) {
        if (open.isAnchoredAt(text, at)) return open;
        return close.isAnchoredAt(text, at) ? close : null;
    }

    /** Looks at a hit that is no tag's anchor. */
    private void suspect(ReadBuffer read, CodeUnits text, int hit, boolean aligned, Markup markup) {
        if (read.buffer().getByte(hit) == 0) {
            if (read.inBody(hit)) markup.fail(Markup.Fault.NOT_TEXT, read.offsetOf(hit));
            return;
        }
        int at = hit - encoding.lowByte();
        if (encoding != Encoding.NARROW && read.inBody(hit)) {
            // Appending to a UTF-16 file with another tool leaves tags that a reader of units would pass over.
            CodeUnits narrow = new CodeUnits(read.buffer(), read.limit(), Encoding.NARROW);
            if (anchoredAt(narrow, hit) != null || (!aligned && anchoredAt(text, at) != null)) {
                markup.fail(Markup.Fault.MIXED_ENCODINGS, read.offsetOf(hit));
            }
        }
        if (!aligned) return;
        int start = nearMisses.startAround(text, at);
        if (read.inBody(start) && !open.covers(text, at) && !close.covers(text, at)) {
            markup.fail(Markup.Fault.NEAR_MISS, read.offsetOf(start));
        }
    }
}
