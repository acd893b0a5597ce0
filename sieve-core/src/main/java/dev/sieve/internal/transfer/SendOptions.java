package dev.sieve.internal.transfer;

import dev.sieve.Delta;
import dev.sieve.Split;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.SenderRules;

/**
 * How a batch is sent.
 *
 * @param checksum whether files are compared by content instead of by size and time
 * @param compress whether plain frames are compressed
 * @param removeSource whether a source is deleted once the receiver has it
 * @param bytesPerSecond the limit over all channels, or 0
 * @param tagHint what to say, once, if a file has tags that the marker ignores; or empty
 */
public record SendOptions(
        Marker marker,
        Split split,
        boolean checksum,
        boolean compress,
        boolean removeSource,
        long bytesPerSecond,
        String tagHint,
        SenderRules rules,
        View view) {
    private static final int MIN_BLOCK_BYTES = 1024;
    private static final int BLOCKS_PER_SECOND = 10;

    /** What the plain channels show of each document, beside its public bytes. */
    public enum View {
        NONE,
        NUMBERED,
        NAMED
    }

    public SendOptions(
            Marker marker,
            Split split,
            boolean checksum,
            boolean compress,
            boolean removeSource,
            long bytesPerSecond,
            String tagHint,
            SenderRules rules) {
        this(marker, split, checksum, compress, removeSource, bytesPerSecond, tagHint, rules, View.NONE);
    }

    public SendOptions withView(boolean inspectable, boolean clearNames) {
        if (inspectable && rules.delta() == Delta.ALWAYS) {
            throw new IllegalArgumentException(
                    "a delta travels wholly inside TLS and leaves out what is unchanged, so a monitor could not inspect the file; send it whole");
        }
        View chosen = !inspectable ? View.NONE : clearNames ? View.NAMED : View.NUMBERED;
        return new SendOptions(marker, split, checksum, compress, removeSource, bytesPerSecond, tagHint, rules, chosen);
    }

    public boolean hasView() {
        return view != View.NONE;
    }

    /** Returns these options with files compared by content. */
    public SendOptions byContent() {
        return new SendOptions(marker, split, true, compress, removeSource, bytesPerSecond, tagHint, rules, view);
    }

    /** Under a low limit, full blocks would come as rare bursts. A power of two wastes none of it on padding. */
    int blockBytes() {
        if (bytesPerSecond == 0) return Protocol.MAX_BLOCK_BYTES;
        return (int) Math.max(
                MIN_BLOCK_BYTES,
                Math.min(Protocol.MAX_BLOCK_BYTES, Long.highestOneBit(bytesPerSecond / BLOCKS_PER_SECOND)));
    }
}
