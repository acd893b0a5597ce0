package dev.sieve.internal.transfer;

import dev.sieve.TransferReport;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import java.util.ArrayList;
import java.util.List;

/** Counts the content that each channel has carried. Confined to the session's thread. */
public final class Meter {
    private final long[] bytes = new long[Lane.COUNT];

    private long copiedBytes;

    void add(int[] bytesByLane, List<Block.Step> steps) {
        for (Block.Step step : steps) {
            if (step instanceof Block.Copy copy) copiedBytes += copy.bytes();
        }
        for (int lane = 0; lane < Lane.COUNT; lane++) bytes[lane] += bytesByLane[lane];
    }

    /** Returns how much of some more content will travel, if deltas save as much as they have so far. */
    public long expectedToTravel(long contentBytes) {
        double carried = total(true) + total(false);
        return copiedBytes == 0 ? contentBytes : (long) (contentBytes * carried / (carried + copiedBytes));
    }

    public long total(boolean secure) {
        long total = 0;
        for (int i = 0; i < Protocol.MAX_CHANNELS; i++) total += bytes[Lane.of(secure, i)];
        return total;
    }

    /** Lists this many channels of each kind. */
    public List<TransferReport.ChannelUse> channels(int secure, int plain) {
        List<TransferReport.ChannelUse> channels = new ArrayList<>();
        for (int i = 0; i < secure; i++) channels.add(new TransferReport.ChannelUse(true, bytes[Lane.of(true, i)]));
        for (int i = 0; i < plain; i++) channels.add(new TransferReport.ChannelUse(false, bytes[Lane.of(false, i)]));
        return channels;
    }
}
