package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.UniformMarker;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Protocol;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An entry on its way out, and its content while that is being read. */
final class Outgoing extends Tracked {
    final Source.Item item;

    Answers.Wanted wanted = Answers.Wanted.WHOLE;
    int attempts;
    /** Whether it has had its last word, from either side. */
    boolean settled;

    private Source.@Nullable OpenFile file;
    private @Nullable ChunkCursor cursor;

    Outgoing(long id, Entry entry, Source.Item item) {
        super(id, entry);
        this.item = item;
    }

    /** Returns the entry that describes what would be delivered, which takes reading it if the options say so. */
    static Entry describe(Source.Item item, SendOptions options) throws IOException {
        Entry entry = item.entry();
        // Deleting a source on the word of a size and a time could lose the only copy.
        boolean byContent = options.checksum() || options.removeSource();
        if (entry.kind() != Entry.Kind.FILE || !(byContent || options.marker().rewrites())) return entry;
        Marker marker = options.marker().rewrites() ? options.marker() : UniformMarker.ALL_SECRET;
        try (Source.OpenFile content = item.open();
                ChunkCursor all = new ChunkCursor(marker.open(content, Protocol.MAX_BLOCK_BYTES, note -> {}))) {
            byte[] digest = all.digestUpTo(Long.MAX_VALUE);
            return new Entry(
                    entry.kind(),
                    entry.name(),
                    all.digestedBytes(),
                    content.attributes(),
                    "",
                    byContent ? digest : entry.digest());
        } catch (DocumentChangedException e) {
            return entry; // Sending it will tell whether it has come to rest.
        }
    }

    /**
     * Opens the content and passes over what the receiver already holds. The bytes that are compared are those of the
     * reading that goes on, so a change in between cannot make a mixture.
     */
    void open(Marker marker, int chunkBytes, Consumer<String> notes) throws IOException {
        attempts++;
        Source.OpenFile content = item.open();
        file = content;
        int segments = wanted.digests().size();
        cursor = new ChunkCursor(marker.open(content, chunkBytes, notes));
        for (int matching = matchingSegments(segments); matching < segments; matching = matchingSegments(segments)) {
            // The segment that differs has been read already, so start again and stop before it.
            segments = matching;
            cursor.close();
            cursor = new ChunkCursor(marker.open(content, chunkBytes, note -> {}));
        }
        restartAt(cursor.digestedBytes());
        wanted = Answers.Wanted.WHOLE; // Once this attempt has begun, the receiver holds something else.
    }

    private int matchingSegments(int segments) throws IOException {
        for (int i = 0; i < segments; i++) {
            long end = Math.min(wanted.heldBytes(), (i + 1) * wanted.segmentBytes());
            if (!Arrays.equals(cursor().digestUpTo(end), wanted.digests().get(i))) return i;
        }
        return segments;
    }

    ChunkCursor cursor() {
        return requireNonNull(cursor);
    }

    /** After the last chunk: returns the attributes, or throws unless what was read is a prefix of the file as it is. */
    Attributes verify() throws IOException {
        Source.OpenFile content = requireNonNull(file);
        if (!content.untouched() && !cursor().stream().stillMatches()) throw new DocumentChangedException();
        return content.attributes();
    }

    void close() {
        try (Source.OpenFile closingFile = file;
                ChunkCursor closingCursor = cursor) {
            file = null;
            cursor = null;
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }
}
