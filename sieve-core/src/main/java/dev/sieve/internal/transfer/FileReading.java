package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.Redactor;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at reading and marking a file. */
final class FileReading implements AutoCloseable {
    final int attempt;

    /** What the marker has said and the reader has not passed on. */
    final Queue<String> notes = new ArrayDeque<>();

    private final SourceItem item;
    private final SendOptions options;
    private final FileDocument content;
    private Marker marker;
    private ChunkCursor cursor;
    private long position;
    private @Nullable DeltaReading delta;

    /** Opens the file and its marks, which may read all of it. */
    FileReading(SourceItem item, int attempt, SendOptions options, Cancellation cancellation) throws IOException {
        this.item = item;
        this.attempt = attempt;
        this.options = options;
        marker = options.marker();
        content = item.open(cancellation, attempt > 1 || options.marker().clearsByContent() || options.removeSource());
        // Its writer may only have paused, with a new header above old rows.
        if (attempt > 1) content.distrust(FileDocument.CHANGING);
        try {
            cursor = mark(notes::add);
        } catch (IOException | RuntimeException e) {
            content.close();
            throw e;
        }
    }

    private ChunkCursor mark(Consumer<String> ofMarks) throws IOException {
        MarkedStream marked = marker.open(content, options.blockBytes(), ofMarks);
        MarkedStream guarded = content.guard(marker, marked, notes::add);
        return new ChunkCursor(
                options.hasView() ? new Redactor(guarded, marker, content.name(), marked.shape()) : guarded);
    }

    private void markAgain() throws IOException {
        cursor.close();
        cursor = mark(note -> {});
    }

    /**
     * Passes over what the receiver already holds. The bytes that are compared are those of the reading that goes on,
     * so a change in between cannot make a mixture.
     *
     * @param allSecret whether to set the marks aside, because the file will go as changes
     */
    ReadEvent.Began begin(OutgoingEntry entry, boolean allSecret) throws IOException {
        if (allSecret && marker.allowsClear()) {
            marker = Marker.allSecret();
            notes.clear();
            markAgain();
        }

        // Once an attempt has begun, the receiver holds something else. A view must show all of a file.
        Answers.Wanted held = attempt == 1 && !options.hasView() ? entry.wanted : Answers.Wanted.WHOLE;
        int segments = held.digests().size();
        for (int matching = matchingSegments(held, segments);
                matching < segments;
                matching = matchingSegments(held, segments)) {
            // The segment that differs has been read already, so start again and stop before it.
            segments = matching;
            markAgain();
        }
        position = cursor.digestedBytes();
        MarkedStream stream = cursor.stream();
        return new ReadEvent.Began(
                entry, cursor.digestedBytes(), stream.expectedBytes(true), stream.expectedBytes(false));
    }

    private int matchingSegments(Answers.Wanted held, int segments) throws IOException {
        for (int i = 0; i < segments; i++) {
            long end = Math.min(held.heldBytes(), (i + 1) * held.segmentBytes());
            if (!Arrays.equals(cursor.digestUpTo(end), held.digests().get(i))) return i;
        }
        return segments;
    }

    /** Turns to sending changes if that has become the better way, and says whether it did. */
    boolean startDelta(OutgoingEntry entry, DeltaChoice choice) {
        if (content.file().readsOnce()) return false;
        if (delta != null || attempt > 1 || marker.allowsClear() || !choice.suits(entry, position)) return false;
        delta = new DeltaReading(entry, content, cursor, position, options.blockBytes());
        return true;
    }

    boolean isAsking() {
        return delta != null && delta.isAsking();
    }

    /**
     * Returns the next chunk or the end, or null while it waits for the receiver. The end comes only if what was read is
     * still the start of the file.
     */
    @Nullable
    ReadEvent next(OutgoingEntry entry) throws IOException {
        if (delta != null) {
            ReadEvent event = delta.next();
            if (!delta.isConfirmed()) return event;
        } else {
            Chunk chunk = cursor.next();
            if (chunk != null) {
                position += chunk.holeBytes() + chunk.length();
                return new ReadEvent.Marked(entry, chunk);
            }
        }
        // A file that grows just after it was rewritten is probably unfinished. Only the last attempt takes it for a
        // log.
        boolean mayGrow = attempt == 1 || attempt == ContentReader.MAX_ATTEMPTS;
        if (!item.isUntouched(content.file()) && !(mayGrow && stillMatches())) throw new DocumentChangedException();
        return new ReadEvent.Ended(entry, item.attributesOfOpen(content.file().info()));
    }

    private boolean stillMatches() throws IOException {
        return content.file().readsOnce()
                ? content.file().stillHoldsWhatWasRead()
                : cursor.stream().stillMatches();
    }

    @Override
    public void close() {
        try (content) {
            cursor.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
