package dev.sieve.internal.mark;

import dev.sieve.internal.mark.Document.DocumentChangedException;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Marks a file by tags after its markup was checked to the end. Each read buffer must be the one that the check saw, so
 * text that changed since then never comes out.
 */
final class CheckedStream implements MarkedStream {
    private final DocumentReader reader;
    private final TagChunker sieve;
    private final IntSpool checked;
    private final long secretBytes;
    private final long size;

    private CheckedStream(DocumentReader reader, TagChunker sieve, IntSpool checked, long secretBytes, long size) {
        this.reader = reader;
        this.sieve = sieve;
        this.checked = checked;
        this.secretBytes = secretBytes;
        this.size = size;
    }

    static MarkedStream open(TagMarker marker, Document file, int chunkBytes, Consumer<String> notes)
            throws IOException {
        ByteBuffer start = ByteBuffer.allocate(Integer.BYTES);
        file.read(0, start);
        Encoding encoding = Encoding.of(Unpooled.wrappedBuffer(start.array()), Integer.BYTES);
        IntSpool fingerprints = new IntSpool();
        Markup markup;
        try {
            markup = new MarkupCheck(file, marker.tags(), encoding, chunkBytes).run(fingerprints);
        } catch (IOException | RuntimeException e) {
            fingerprints.close();
            throw e;
        }
        if (markup.isSound()) {
            DocumentReader reader = DocumentReader.withMargins(file, chunkBytes);
            TagChunker sieve = new TagChunker(marker, encoding, true);
            return new CheckedStream(reader, sieve, fingerprints, markup.secretBytes(), file.size());
        }
        fingerprints.close();
        notes.accept(marker.explain(markup, LineCounter.locate(file, encoding, markup.faultOffset()), false));
        return UniformMarker.ALL_SECRET.open(file, chunkBytes, notes);
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        ReadBuffer read = reader.next();
        if (read == null) return null;
        try {
            if (reader.lastFingerprint() != checked.next()) throw new DocumentChangedException();
            sieve.scan(read);
            if (sieve.markup().fault() != null) throw new DocumentChangedException();
            return sieve.chunk(read);
        } catch (IOException | RuntimeException e) {
            read.buffer().release();
            throw e;
        }
    }

    @Override
    public long expectedBytes(boolean secret) {
        return secret ? secretBytes : size - secretBytes;
    }

    @Override
    public boolean stillMatches() throws IOException {
        return reader.stillMatches();
    }

    @Override
    public void close() throws IOException {
        checked.close();
    }
}
