package dev.sieve.internal.transfer;

import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.split.Splitter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** An entry on its way out. The coordinator owns it, and the reader looks only at what is marked for that. */
final class OutgoingEntry extends TrackedEntry {
    final SourceItem item;
    final Probes.@Nullable Probe probe;

    /** What the receiver asked for. It is set before the reader gets the entry. */
    Answers.Wanted wanted = Answers.Wanted.WHOLE;

    /** Whether it has had its last word, from either side. The reader then stops. */
    volatile boolean settled;

    /** The receiver's replies about a delta, for the reader. There are no more of them than it was asked for. */
    final Queue<DeltaMessage> replies = new ConcurrentLinkedQueue<>();

    int awaitedReplies;
    boolean begun;

    /** The number of its view while that is open, or 0. */
    long document;

    /** Whether the receiver has made a new file of it. It is set before the source is removed. */
    boolean stored;

    // Its place among the channels, for the packer.
    long expectedSecretBytes;
    long expectedPublicBytes;
    Splitter.@Nullable FileList secureList;
    Splitter.@Nullable FileList plainList;
    boolean lastWasSecret;

    OutgoingEntry(long id, Entry entry, SourceItem item, Probes.@Nullable Probe probe) {
        super(id, entry);
        this.item = item;
        this.probe = probe;
    }
}
