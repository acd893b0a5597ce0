package dev.sieve.internal.split;

import dev.sieve.Split;
import java.util.function.IntToLongFunction;

/** Shares one list, secure or plain, among its channels for the length of a batch. */
public final class Splitter {
    /** Takes pieces in document order. None is empty. */
    public interface Pieces {
        void add(int channel, int length);
    }

    /** One file's list. */
    public interface FileList {
        /**
         * Splits the part of a segment that lies in the current block.
         *
         * @param startsSegment false if it goes on from the previous part
         */
        void split(int length, boolean startsSegment, Pieces pieces);
    }

    /** The unsent bytes of a channel that the adaptive split must not choose. */
    public static final long UNUSABLE = Long.MAX_VALUE;

    private static final int UNDECIDED = -1;

    private final Split split;
    private final long[] assignedBytes;
    private final IntToLongFunction unsentBytes;
    private int blockChannel = UNDECIDED;

    /** Takes the number of channels, and a way to ask how much each has still to send. */
    public Splitter(Split split, int channels, IntToLongFunction unsentBytes) {
        this.split = split;
        this.assignedBytes = new long[channels];
        this.unsentBytes = unsentBytes;
    }

    /** Starts on a file whose list is expected to be {@code listBytes} long. */
    public FileList startFile(long listBytes) {
        return switch (split) {
            case ES, BES -> (length, startsSegment, pieces) -> evenly(length, pieces);
            case SS -> new WholeSegments(assignedBytes);
            case BSS -> new WholeSegments(new long[assignedBytes.length]);
            case BFS -> new WholeList(listBytes);
            case ADAPTIVE -> (length, startsSegment, pieces) -> toIdlest(length, pieces);
        };
    }

    public void endBlock() {
        blockChannel = UNDECIDED;
    }

    private void evenly(int length, Pieces pieces) {
        int last = assignedBytes.length - 1;
        int share = length / assignedBytes.length;
        for (int channel = 0; channel < last && share > 0; channel++) pieces.add(channel, share);
        pieces.add(last, length - share * last);
    }

    private void toIdlest(int length, Pieces pieces) {
        if (blockChannel == UNDECIDED) {
            // On a fast link nothing is ever unsent, and the tie goes to the channel that has carried least.
            long least = Long.MAX_VALUE;
            blockChannel = 0;
            for (int channel = 0; channel < assignedBytes.length; channel++) {
                long unsent = unsentBytes.applyAsLong(channel);
                boolean tie = unsent == least && assignedBytes[channel] < assignedBytes[blockChannel];
                if (unsent != UNUSABLE && (unsent < least || tie)) {
                    least = unsent;
                    blockChannel = channel;
                }
            }
        }
        assignedBytes[blockChannel] += length;
        pieces.add(blockChannel, length);
    }

    /** Returns the channel with the fewest bytes, the lowest on a tie; so the first units go one to each. */
    private static int lightest(long[] bytes) {
        int lightest = 0;
        for (int channel = 1; channel < bytes.length; channel++) {
            if (bytes[channel] < bytes[lightest]) lightest = channel;
        }
        return lightest;
    }

    private static final class WholeSegments implements FileList {
        private final long[] bytes;
        private int channel = UNDECIDED;

        WholeSegments(long[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public void split(int length, boolean startsSegment, Pieces pieces) {
            if (startsSegment || channel == UNDECIDED) channel = lightest(bytes);
            bytes[channel] += length;
            pieces.add(channel, length);
        }
    }

    /** Counts the whole list at once, because the next file chooses its channel while this one is under way. */
    private final class WholeList implements FileList {
        private final int channel = lightest(assignedBytes);
        private long countedAhead;

        WholeList(long listBytes) {
            countedAhead = listBytes;
            assignedBytes[channel] += listBytes;
        }

        @Override
        public void split(int length, boolean startsSegment, Pieces pieces) {
            long counted = Math.min(countedAhead, length);
            countedAhead -= counted;
            assignedBytes[channel] += length - counted;
            pieces.add(channel, length);
        }
    }
}
