package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The sender's second stage. It reads and marks the entries that the receiver wants, on one worker at a time. */
final class ContentReader implements AutoCloseable {
    static final int MAX_ATTEMPTS = 3;

    /** How much content is searched for tags that the operator may have forgotten to ask for. */
    private static final int HINT_BYTES = 4 << 20;

    private final SendOptions options;
    private final Cancellation cancellation;
    private final Queue<OutgoingEntry> waiting = new ConcurrentLinkedQueue<>();

    /** The files that are open, which take turns. */
    private final Deque<FileReading> open = new ArrayDeque<>();

    private List<ReadEvent> events = new ArrayList<>();
    private int eventBytes;
    private int hintBytesLeft;

    ContentReader(SendOptions options, Cancellation cancellation) {
        this.options = options;
        this.cancellation = cancellation;
        hintBytesLeft = options.tagHint().isEmpty() ? 0 : HINT_BYTES;
    }

    /** Adds an entry, from the coordinator's thread. The limit on offers bounds how many can wait. */
    void add(OutgoingEntry entry) {
        waiting.add(entry);
    }

    /** Reads about one block's worth, from up to this many files in turn. */
    List<ReadEvent> read(int filesAtOnce) throws SieveException {
        while (eventBytes < options.blockBytes() / 2 && events.size() < Protocol.MAX_BLOCK_STEPS) {
            OutgoingEntry next = waiting.peek();
            boolean folder = next != null && next.entry.kind() == Entry.Kind.FOLDER;
            if (next != null && open.size() < (folder ? 1 : filesAtOnce)) {
                // Opening a long file may take long, and what has been read should not wait for that.
                if (!events.isEmpty() && next.entry.size() > Protocol.MAX_BLOCK_BYTES && open.isEmpty()) break;
                if (waiting.remove().entry.hasContent()) begin(next, 1);
                else events.add(new ReadEvent.Ended(next, next.entry.attributes()));
            } else if (!open.isEmpty()) {
                readFrom(open.element());
            } else {
                break;
            }
        }
        List<ReadEvent> read = events;
        events = new ArrayList<>();
        eventBytes = 0;
        return read;
    }

    private void begin(OutgoingEntry entry, int attempt) throws SieveException {
        FileReading reading = null;
        try {
            reading = new FileReading(entry, attempt, options, cancellation);
            open.add(reading);
            events.add(reading.begin(
                    options.marker(), options.blockBytes(), note -> events.add(new ReadEvent.Noted(entry, note))));
        } catch (IOException e) {
            if (reading != null) open.removeLast().close();
            retryOrDrop(entry, attempt, e);
        }
    }

    private void readFrom(FileReading reading) throws SieveException {
        ReadEvent event;
        try {
            event = reading.entry.settled ? new ReadEvent.Dropped(reading.entry, null) : reading.next();
        } catch (IOException e) {
            open.remove().close();
            retryOrDrop(reading.entry, reading.attempt, e);
            return;
        }
        events.add(event);
        if (event instanceof ReadEvent.Marked marked) {
            open.add(open.remove());
            eventBytes += marked.chunk().length();
            hintAtTags(marked);
        } else {
            open.remove().close();
        }
    }

    private void retryOrDrop(OutgoingEntry entry, int attempt, IOException cause) throws SieveException {
        cancellation.check();
        if (cause instanceof SieveException fatal) throw fatal;
        if (cause instanceof DocumentChangedException && attempt < MAX_ATTEMPTS) begin(entry, attempt + 1);
        else events.add(new ReadEvent.Dropped(entry, cause));
    }

    private void hintAtTags(ReadEvent.Marked marked) {
        if (hintBytesLeft <= 0) return;
        hintBytesLeft -= marked.chunk().length();
        if (TagMarker.DEFAULT.opensIn(marked.chunk())) {
            hintBytesLeft = 0;
            events.add(new ReadEvent.Noted(marked.entry(), options.tagHint()));
        }
    }

    @Override
    public void close() {
        ReadEvent.release(events);
        events.clear();
        while (!open.isEmpty()) open.remove().close();
    }
}
