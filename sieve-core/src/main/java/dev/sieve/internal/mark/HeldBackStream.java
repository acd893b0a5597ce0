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
    private final WindowReader reader;
    private final Consumer<String> notes;
    private final Deque<Held> held = new ArrayDeque<>();

    private Encoding encoding = Encoding.NARROW;
    private TagSieve sieve;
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
        reader = WindowReader.withMargins(document, chunkBytes);
        sieve = new TagSieve(marker, encoding, false);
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
            Window window = reader.next();
            if (window != null) hold(window);
            if (window == null || readBytes == document.size()) {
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

    private void hold(Window window) {
        if (readBytes == 0) {
            encoding = Encoding.of(window.buffer(), window.limit());
            sieve = new TagSieve(marker, encoding, false);
            lines = new LineCounter(encoding);
        }
        readBytes = window.offset() + window.length();
        if (sieve.markup().fault() != null) {
            held.add(new Held(Chunk.uniform(window, true), readBytes));
            return;
        }
        sieve.scan(window);
        if (document.isStream()) countLines(window, sieve.markup());
        held.add(new Held(sieve.chunk(window), readBytes));
    }

    /** Remembers the place of the fault, or else of a tag that may turn out to be unclosed. */
    private void countLines(Window window, Markup markup) {
        if (markup.fault() != null || (markup.isInside() && markup.lastTagStart() >= window.offset())) {
            lines.advance(window, markup.fault() != null ? markup.faultOffset() : markup.lastTagStart());
            streamPosition = lines.position();
        }
        lines.advance(window, readBytes);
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
