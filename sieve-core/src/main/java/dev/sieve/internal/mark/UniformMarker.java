package dev.sieve.internal.mark;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls every byte secret, or every byte public. */
enum UniformMarker implements Marker {
    ALL_SECRET,
    ALL_PUBLIC;

    @Override
    public MarkedStream open(Document document, int chunkBytes, Consumer<String> notes) {
        DocumentReader reader = DocumentReader.skippingHoles(document, chunkBytes);
        boolean allSecret = this == ALL_SECRET;
        return new MarkedStream() {
            @Override
            public @Nullable Chunk next() throws IOException {
                ReadBuffer read = reader.next();
                return read == null ? null : Chunk.uniform(read, allSecret);
            }

            @Override
            public long expectedBytes(boolean secret) {
                return secret == allSecret ? Math.max(0, document.size()) : 0;
            }

            @Override
            public boolean stillMatches() throws IOException {
                return reader.stillMatches();
            }
        };
    }

    @Override
    public String kind() {
        return this == ALL_SECRET ? "secure-only" : "public";
    }

    @Override
    public boolean allowsClear() {
        return this == ALL_PUBLIC;
    }

    @Override
    public boolean clearsByContent() {
        return false;
    }

    @Override
    public boolean exposesTagged() {
        return this == ALL_PUBLIC;
    }
}
