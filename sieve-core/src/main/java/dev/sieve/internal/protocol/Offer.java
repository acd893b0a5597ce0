package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;

/** The next entries of a batch. They run well ahead of their content, so no file waits for a round trip. */
public record Offer(List<Entry> entries) implements Message {
    public static final int MAX_ENTRIES = 256;

    static Offer read(WireReader in) throws SieveException {
        return new Offer(in.list("entries", MAX_ENTRIES, Entry::read));
    }

    @Override
    public void write(WireWriter out) {
        out.number(entries.size());
        for (Entry entry : entries) entry.write(out);
    }

    @Override
    public FrameType type() {
        return FrameType.OFFER;
    }
}
