package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.store.Cancellation;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at reading and marking a file. */
final class FileReading implements AutoCloseable {
    final OutgoingEntry entry;
    final int attempt;
    private final FileDocument content;
    private @Nullable ChunkCursor cursor;

    FileReading(OutgoingEntry entry, int attempt, SendOptions options, Cancellation cancellation) throws IOException {
        this.entry = entry;
        this.attempt = attempt;
        content = entry.item.open(
                cancellation, attempt > 1 || options.marker().clearsByContent() || options.removeSource());
        // Its writer may only have paused, with a new header above old rows.
        if (attempt > 1) content.distrust(FileDocument.CHANGING);
    }

    /**
     * Passes over what the receiver already holds. The bytes that are compared are those of the reading that goes on,
     * so a change in between cannot make a mixture.
     */
    ReadEvent.Began begin(Marker marker, int chunkBytes, Consumer<String> notes) throws IOException {
        // Once an attempt has begun, the receiver holds something else.
        int segments = attempt == 1 ? entry.wanted.digests().size() : 0;
        cursor = new ChunkCursor(content.guard(marker, marker.open(content, chunkBytes, notes), notes));
        for (int matching = matchingSegments(segments); matching < segments; matching = matchingSegments(segments)) {
            // The segment that differs has been read already, so start again and stop before it.
            segments = matching;
            cursor.close();
            cursor = new ChunkCursor(content.guard(marker, marker.open(content, chunkBytes, note -> {}), notes));
        }
        MarkedStream stream = cursor.stream();
        return new ReadEvent.Began(
                entry, cursor.digestedBytes(), stream.expectedBytes(true), stream.expectedBytes(false));
    }

    private int matchingSegments(int segments) throws IOException {
        Answers.Wanted held = entry.wanted;
        for (int i = 0; i < segments; i++) {
            long end = Math.min(held.heldBytes(), (i + 1) * held.segmentBytes());
            if (!Arrays.equals(
                    requireNonNull(cursor).digestUpTo(end), held.digests().get(i))) return i;
        }
        return segments;
    }

    /** Returns the next chunk or the end. The end comes only if what was read is still the start of the file. */
    ReadEvent next() throws IOException {
        ChunkCursor chunks = requireNonNull(cursor);
        Chunk chunk = chunks.next();
        if (chunk != null) return new ReadEvent.Marked(entry, chunk);
        // A file that grows just after it was rewritten is probably unfinished. Only the last attempt takes it for a
        // log.
        boolean mayGrow = attempt == 1 || attempt == ContentReader.MAX_ATTEMPTS;
        if (!entry.item.isUntouched(content.file())
                && !(mayGrow && chunks.stream().stillMatches())) throw new DocumentChangedException();
        return new ReadEvent.Ended(entry, SourceItem.attributesOf(content.file().info()));
    }

    @Override
    public void close() {
        try (content) {
            if (cursor != null) cursor.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
