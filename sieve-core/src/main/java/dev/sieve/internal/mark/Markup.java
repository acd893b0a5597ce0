package dev.sieve.internal.mark;

import org.jspecify.annotations.Nullable;

/** Follows the tags of a document, or of a stretch of one, and keeps the first fault. */
final class Markup {
    enum Fault {
        NOT_TEXT,
        STRAY_CLOSE,
        NESTED_OPEN,
        UNCLOSED,
        OVERLAP,
        NEAR_MISS,
        MIXED_ENCODINGS;

        String describe(TagPair tags) {
            String open = tags.open().text();
            String close = tags.close().text();
            return switch (this) {
                case NOT_TEXT -> "a NUL byte, so this is not text";
                case STRAY_CLOSE -> close + " closes nothing (is an " + open + " before it mistyped?)";
                case NESTED_OPEN -> open + " inside a secret (is an " + close + " before it missing?)";
                case UNCLOSED -> open + " is never closed";
                case OVERLAP -> "two tags overlap";
                case NEAR_MISS -> "this looks like a mistyped or escaped " + open + " or " + close;
                case MIXED_ENCODINGS -> "a tag that is not in the file's UTF-16 encoding";
            };
        }
    }

    private static final long NONE = -1;

    /** A stretch does not know whether it starts inside a secret; its first tag is judged when it is appended. */
    private final boolean stretch;

    private long firstStart = NONE;
    private boolean firstOpens;
    private long lastStart = NONE;
    private long lastEnd;
    private boolean inside;
    /** The ends of closing tags less the starts of opening ones, which adds up across stretches. */
    private long secretBytes;

    private @Nullable Fault fault;
    private long faultOffset;

    private Markup(boolean stretch) {
        this.stretch = stretch;
    }

    static Markup ofDocument() {
        return new Markup(false);
    }

    static Markup ofStretch() {
        return new Markup(true);
    }

    /** Takes the next tag, and says whether it was in its place. */
    boolean accept(boolean opens, long start, long end) {
        if (!mayFollow(opens, start)) return false;
        lastStart = start;
        lastEnd = end;
        inside = opens;
        secretBytes += opens ? -start : end;
        return true;
    }

    /** Takes the stretch that comes next. */
    void append(Markup later) {
        if (later.hasTags() && mayFollow(later.firstOpens, later.firstStart)) {
            lastStart = later.lastStart;
            lastEnd = later.lastEnd;
            inside = later.inside;
            secretBytes += later.secretBytes;
        }
        if (later.fault != null) fail(later.fault, later.faultOffset);
    }

    void endOfDocument() {
        if (inside) fail(Fault.UNCLOSED, lastStart);
    }

    void fail(Fault kind, long offset) {
        if (fault != null) return;
        fault = kind;
        faultOffset = offset;
    }

    private boolean mayFollow(boolean opens, long start) {
        boolean first = !hasTags();
        if (start < lastEnd) fail(Fault.OVERLAP, start);
        else if (opens == inside && !(first && stretch)) fail(opens ? Fault.NESTED_OPEN : Fault.STRAY_CLOSE, start);
        if (first && fault == null) {
            firstStart = start;
            firstOpens = opens;
        }
        return fault == null;
    }

    boolean hasTags() {
        return firstStart != NONE;
    }

    /** Says whether the tags can be trusted: there are some, and nothing is wrong so far. */
    boolean isSound() {
        return hasTags() && fault == null;
    }

    boolean isInside() {
        return inside;
    }

    long lastTagStart() {
        return lastStart;
    }

    long lastTagEnd() {
        return lastEnd;
    }

    long secretBytes() {
        return secretBytes;
    }

    @Nullable
    Fault fault() {
        return fault;
    }

    long faultOffset() {
        return faultOffset;
    }
}
