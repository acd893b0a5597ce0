package dev.sieve.internal.transfer;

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
        SenderRules rules) {
    private static final int MIN_BLOCK_BYTES = 1024;
    private static final int BLOCKS_PER_SECOND = 10;

    /** Returns these options with files compared by content. */
    public SendOptions byContent() {
        return new SendOptions(marker, split, true, compress, removeSource, bytesPerSecond, tagHint, rules);
    }

    /** Under a low limit, full blocks would come as rare bursts. A power of two wastes none of it on padding. */
    int blockBytes() {
        if (bytesPerSecond == 0) return Protocol.MAX_BLOCK_BYTES;
        return (int) Math.max(
                MIN_BLOCK_BYTES,
                Math.min(Protocol.MAX_BLOCK_BYTES, Long.highestOneBit(bytesPerSecond / BLOCKS_PER_SECOND)));
    }
}
