package dev.sieve.internal.mark;

import io.netty.buffer.ByteBuf;

/** The tag that opens a secret and the one that closes it. */
final class TagPair {
    static final TagPair DEFAULT = new TagPair("<$S>", "<$E>");

    private final Tag open;
    private final Tag close;

    /** Throws IllegalArgumentException if a tag is unusable, or the two cannot be told apart. */
    TagPair(String open, String close) {
        this.open = new Tag(open);
        this.close = new Tag(close);
        if (this.open.contains(this.close) || this.close.contains(this.open)) {
            throw new IllegalArgumentException("one tag is part of the other; choose two distinct tags");
        }
    }

    Tag open() {
        return open;
    }

    Tag close() {
        return close;
    }

    /** Says whether a chunk holds an opening tag, however the rest of it is marked up. */
    boolean opensIn(Chunk chunk) {
        ByteBuf content = chunk.content();
        int length = chunk.length();
        AnchorSearch search = new AnchorSearch(open.anchor(), open.anchor(), false);
        CodeUnits text = new CodeUnits(content, length, Encoding.of(content, length));
        search.start(content, 0, length);
        for (int at = search.next(); at < length; at = search.next()) {
            if (open.isAnchoredAt(text, at - text.encoding().lowByte())) return true;
        }
        return false;
    }
}
