package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The sender's second stage. It reads and marks the entries that the receiver wants, on one worker at a time. */
final class ContentReader implements AutoCloseable {
    static final int MAX_ATTEMPTS = 3;

    /** How much content is searched for tags that the operator may have forgotten to ask for. */
    private static final int HINT_BYTES = 4 << 20;

    private record Open(OutgoingEntry entry, FileReading reading) {}

    private final SendOptions options;
    private final DeltaChoice deltas;
    private final Executor workers;
    private final Cancellation cancellation;
    private final Queue<OutgoingEntry> waiting = new ConcurrentLinkedQueue<>();

    /** The files that are open, which take turns. */
    private final Deque<Open> open = new ArrayDeque<>();

    /** The open files that wait for the receiver's word on a delta. Others are read meanwhile. */
    private final List<Open> parked = new ArrayList<>();

    /** The file that last turned to sending changes. */
    private @Nullable FileReading lastDelta;

    private List<ReadEvent> events = new ArrayList<>();
    private int eventBytes;
    private int hintBytesLeft;
    private @Nullable EarlyCheck early;

    ContentReader(
            SendOptions options,
            DeltaChoice deltas,
            Executor workers,
            Cancellation cancellation,
            @Nullable EarlyCheck first) {
        this.workers = workers;
        this.deltas = deltas;
        early = first;
        this.options = options;
        this.cancellation = cancellation;
        hintBytesLeft = options.tagHint().isEmpty() ? 0 : HINT_BYTES;
    }

    /** Adds an entry, from the coordinator's thread. The limit on offers bounds how many can wait. */
    void add(OutgoingEntry entry) {
        waiting.add(entry);
    }

    /** Reads about one block's worth, from up to this many files in turn. It finds nothing if all wait for the receiver. */
    synchronized List<ReadEvent> read(int filesAtOnce) throws SieveException {
        wakeParked();
        while (eventBytes < options.blockBytes() / 2 && events.size() < Protocol.MAX_BLOCK_STEPS) {
            OutgoingEntry next = waiting.peek();
            // A folder ends after what is in it, and a hard link after its first name.
            boolean last = next != null && (next.entry.kind() == Entry.Kind.FOLDER || next.linked);
            int room = last ? 1 : Protocol.MAX_OPEN_FILES;
            if (next != null && open.size() < filesAtOnce && open.size() + parked.size() < room && !isAsking()) {
                // Opening a long file may take long, and what has been read should not wait for that.
                if (!events.isEmpty() && next.entry.size() > Protocol.MAX_BLOCK_BYTES && open.isEmpty()) break;
                if (waiting.remove().bringsContent()) begin(next, 1);
                else events.add(new ReadEvent.Ended(next, next.entry.attributes()));
            } else if (!open.isEmpty()) {
                if (early == null) checkNextEarly();
                readFrom(open.element().entry(), open.element().reading());
            } else {
                break;
            }
        }
        List<ReadEvent> read = events;
        events = new ArrayList<>();
        eventBytes = 0;
        return read;
    }

    private void wakeParked() {
        for (Iterator<Open> all = parked.iterator(); all.hasNext(); ) {
            Open file = all.next();
            if (file.entry().replies.isEmpty() && !file.entry().settled) continue;
            all.remove();
            open.add(file);
        }
    }

    private boolean isAsking() {
        return lastDelta != null && lastDelta.isAsking();
    }

    private void checkNextEarly() {
        Iterator<OutgoingEntry> ahead = waiting.iterator();
        for (int i = 0; i <= EarlyCheck.MAX_FOLDERS_AHEAD && ahead.hasNext(); i++) {
            OutgoingEntry next = ahead.next();
            if (!next.bringsContent()) continue;
            early = EarlyCheck.start(next.item, options, workers);
            return;
        }
    }

    private void begin(OutgoingEntry entry, int attempt) throws SieveException {
        FileReading reading = null;
        try {
            EarlyCheck check = attempt == 1 ? early : null;
            if (check != null) {
                early = null;
                reading = check.takeFor(entry.item, cancellation);
            }
            if (reading == null) reading = new FileReading(entry.item, attempt, options, cancellation);
            open.add(new Open(entry, reading));
            ReadEvent began = reading.begin(entry, attempt == 1 && deltas.suits(entry, 0));
            passNotes(entry, reading);
            events.add(began);
            considerDelta(entry, reading);
        } catch (IOException e) {
            if (reading != null) open.removeLast().reading().close();
            retryOrDrop(entry, attempt, e);
        }
    }

    private void passNotes(OutgoingEntry entry, FileReading reading) {
        while (!reading.notes.isEmpty()) events.add(new ReadEvent.Noted(entry, reading.notes.remove()));
    }

    private void readFrom(OutgoingEntry entry, FileReading reading) throws SieveException {
        considerDelta(entry, reading);
        ReadEvent event;
        try {
            event = entry.settled ? new ReadEvent.Dropped(entry, null) : reading.next(entry);
        } catch (IOException e) {
            passNotes(entry, reading);
            closeFirst();
            retryOrDrop(entry, reading.attempt, e);
            return;
        }
        passNotes(entry, reading);
        if (event == null) {
            parked.add(open.remove());
            return;
        }
        events.add(event);
        if (event instanceof ReadEvent.Ended || event instanceof ReadEvent.Dropped) closeFirst();
        else open.add(open.remove());
        // A query is handed on at once, so that the receiver can work on it.
        if (event instanceof ReadEvent.Asked) eventBytes += options.blockBytes();
        if (event instanceof ReadEvent.Marked marked) {
            eventBytes += marked.chunk().length();
            hintAtTags(marked);
        }
    }

    /** A file may also turn to changes midway, when the link has proved to be slow. */
    private void considerDelta(OutgoingEntry entry, FileReading reading) {
        if (isAsking() || !reading.startDelta(entry, deltas)) return;
        lastDelta = reading;
        events.add(new ReadEvent.Stepped(entry, new Block.StartDelta(entry.id)));
    }

    private void closeFirst() {
        FileReading reading = open.remove().reading();
        if (reading.equals(lastDelta)) lastDelta = null;
        reading.close();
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
    public synchronized void close() {
        ReadEvent.release(events);
        events.clear();
        if (early != null) early.close();
        open.addAll(parked);
        parked.clear();
        while (!open.isEmpty()) closeFirst();
    }
}
