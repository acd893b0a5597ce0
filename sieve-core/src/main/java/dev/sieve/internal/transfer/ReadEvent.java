package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Block;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the reader has found out about an entry. Each entry's last event is Ended or Dropped. */
sealed interface ReadEvent {
    OutgoingEntry entry();

    /** Content starts, or starts again, after what the receiver already holds. */
    record Began(OutgoingEntry entry, long keptBytes, long secretBytes, long publicBytes) implements ReadEvent {}

    /** Whoever takes the event releases the chunk. */
    record Marked(OutgoingEntry entry, Chunk chunk) implements ReadEvent {}

    /** The receiver is to be asked which of these chunks it has. */
    @SuppressWarnings("ArrayRecordComponent") // Events are passed on, never compared.
    record Asked(OutgoingEntry entry, long[] fingerprints) implements ReadEvent {}

    /** A step of a delta that has no content. */
    record Stepped(OutgoingEntry entry, Block.Step step) implements ReadEvent {}

    record Noted(OutgoingEntry entry, String note) implements ReadEvent {}

    record Ended(OutgoingEntry entry, Attributes attributes) implements ReadEvent {}

    /** It could not be read or, if there is no cause, the receiver no longer wants it. */
    record Dropped(OutgoingEntry entry, @Nullable IOException cause) implements ReadEvent {}

    static void release(Iterable<ReadEvent> events) {
        for (ReadEvent event : events) {
            if (event instanceof Marked marked) marked.chunk().release();
        }
    }
}
