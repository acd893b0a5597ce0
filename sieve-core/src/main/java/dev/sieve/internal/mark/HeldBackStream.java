package dev.sieve.internal.mark;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Marks by tags in one pass. A chunk leaves with its marks only when a stated amount of the text after it, or the
 * end, has shown sound markup; otherwise it leaves wholly secret.
 */
final class HeldBackStream implements MarkedStream {
    private record Held(Chunk chunk, long end) {}

    private final TagMarker marker;
    private final Document document;
    private final DocumentReader reader;
    private final Consumer<String> notes;
    private final Deque<Held> held = new ArrayDeque<>();

    private Encoding encoding = Encoding.NARROW;
    private TagChunker sieve;
    /** Counts for a stream, which cannot be read again when a fault turns up. */
    private LineCounter lines = new LineCounter(Encoding.NARROW);

    private String streamPosition = "";
    private long readBytes;
    private boolean ended;
    private boolean explained;
    private boolean anyClear;
    private boolean anyUntagged;
    private long expectedSecret;
    private long expectedPublic;

    private HeldBackStream(TagMarker marker, Document document, int chunkBytes, Consumer<String> notes) {
        this.marker = marker;
        this.document = document;
        this.notes = notes;
        reader = DocumentReader.withMargins(document, chunkBytes);
        sieve = new TagChunker(marker, encoding, false);
    }

    static MarkedStream open(TagMarker marker, Document document, int chunkBytes, Consumer<String> notes)
            throws IOException {
        HeldBackStream stream = new HeldBackStream(marker, document, chunkBytes, notes);
        try {
            stream.fill();
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
        for (Held each : stream.held) {
            int clear = stream.sieve.markup().isSound() ? each.chunk().runs().bytes(false) : 0;
            stream.expectedPublic += clear;
            stream.expectedSecret += each.chunk().length() - clear;
        }
        return stream;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        fill();
        Held oldest = held.poll();
        if (oldest == null) return null;
        if (!sieve.markup().isSound()) {
            anyUntagged = true;
            return oldest.chunk().whollySecret();
        }
        if (anyUntagged && !anyClear) notes.accept("its first tag comes late, so its start went over TLS");
        anyClear = true;
        return oldest.chunk();
    }

    private void fill() throws IOException {
        while (!ended && (held.isEmpty() || readBytes - held.getFirst().end() < TagMarker.HOLD_BACK_BYTES)) {
            ReadBuffer read = reader.next();
            if (read != null) hold(read);
            if (read == null || readBytes == document.size()) {
                ended = true;
                sieve.markup().endOfDocument();
            }
            Markup markup = sieve.markup();
            if (!explained && readBytes > 0 && (markup.fault() != null || (ended && !markup.hasTags()))) {
                explained = true;
                String where = document.isStream()
                        ? streamPosition
                        : LineCounter.locate(document, encoding, markup.faultOffset());
                notes.accept(marker.explain(markup, where, anyClear));
            }
        }
    }

    private void hold(ReadBuffer read) {
        if (readBytes == 0) {
            encoding = Encoding.of(read.buffer(), read.limit());
            sieve = new TagChunker(marker, encoding, false);
            lines = new LineCounter(encoding);
        }
        readBytes = read.offset() + read.length();
        if (sieve.markup().fault() != null) {
            held.add(new Held(Chunk.uniform(read, true), readBytes));
            return;
        }
        sieve.scan(read);
        if (document.isStream()) countLines(read, sieve.markup());
        held.add(new Held(sieve.chunk(read), readBytes));
    }

    /** Remembers the place of the fault, or else of a tag that may turn out to be unclosed. */
    private void countLines(ReadBuffer read, Markup markup) {
        if (markup.fault() != null || (markup.isInside() && markup.lastTagStart() >= read.offset())) {
            lines.advance(read, markup.fault() != null ? markup.faultOffset() : markup.lastTagStart());
            streamPosition = lines.position();
        }
        lines.advance(read, readBytes);
    }

    @Override
    public long expectedBytes(boolean secret) {
        return secret ? expectedSecret : expectedPublic;
    }

    @Override
    public boolean stillMatches() throws IOException {
        return reader.stillMatches();
    }

    @Override
    public void close() {
        for (Held each = held.poll(); each != null; each = held.poll())
            each.chunk().release();
    }
}
