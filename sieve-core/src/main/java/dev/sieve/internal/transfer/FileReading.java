package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;

/** One attempt at reading and marking a file. */
final class FileReading implements AutoCloseable {
    final int attempt;

    /** What the marker has said and the reader has not passed on. */
    final Queue<String> notes = new ArrayDeque<>();

    private final SourceItem item;
    private final SendOptions options;
    private final FileDocument content;
    private ChunkCursor cursor;

    /** Opens the file and its marks, which may read all of it. */
    FileReading(SourceItem item, int attempt, SendOptions options, Cancellation cancellation) throws IOException {
        this.item = item;
        this.attempt = attempt;
        this.options = options;
        content = item.open(cancellation, attempt > 1 || options.marker().clearsByContent() || options.removeSource());
        // Its writer may only have paused, with a new header above old rows.
        if (attempt > 1) content.distrust(FileDocument.CHANGING);
        try {
            cursor = mark(content, options, notes::add, notes::add);
        } catch (IOException | RuntimeException e) {
            content.close();
            throw e;
        }
    }

    private static ChunkCursor mark(
            FileDocument content, SendOptions options, Consumer<String> ofMarks, Consumer<String> ofChanges)
            throws IOException {
        Marker marker = options.marker();
        return new ChunkCursor(content.guard(marker, marker.open(content, options.blockBytes(), ofMarks), ofChanges));
    }

    /**
     * Passes over what the receiver already holds. The bytes that are compared are those of the reading that goes on,
     * so a change in between cannot make a mixture.
     */
    ReadEvent.Began begin(OutgoingEntry entry) throws IOException {
        // Once an attempt has begun, the receiver holds something else.
        Answers.Wanted held = attempt == 1 ? entry.wanted : Answers.Wanted.WHOLE;
        int segments = held.digests().size();
        for (int matching = matchingSegments(held, segments);
                matching < segments;
                matching = matchingSegments(held, segments)) {
            // The segment that differs has been read already, so start again and stop before it.
            segments = matching;
            cursor.close();
            cursor = mark(content, options, note -> {}, notes::add);
        }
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

    /** Returns the next chunk or the end. The end comes only if what was read is still the start of the file. */
    ReadEvent next(OutgoingEntry entry) throws IOException {
        Chunk chunk = cursor.next();
        if (chunk != null) return new ReadEvent.Marked(entry, chunk);
        // A file that grows just after it was rewritten is probably unfinished. Only the last attempt takes it for a
        // log.
        boolean mayGrow = attempt == 1 || attempt == ContentReader.MAX_ATTEMPTS;
        if (!item.isUntouched(content.file()) && !(mayGrow && cursor.stream().stillMatches()))
            throw new DocumentChangedException();
        return new ReadEvent.Ended(entry, SourceItem.attributesOf(content.file().info()));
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
