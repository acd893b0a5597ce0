package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.TagMarker;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.StreamBackend;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Standard input that comes from a file is held to the same rules as that file. */
class RedirectedInputTest {
    private final List<String> notes = new ArrayList<>();

    private record Input(FileInfo file, ByteBuffer content) implements ReadableByteChannel, StreamBackend.Redirected {
        @Override
        public int read(ByteBuffer into) {
            if (!content.hasRemaining()) return -1;
            into.put(content.get());
            return 1;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    @Test
    void itIsReadOnlyOnceAnotherWriteWouldShowInItsTimes() throws IOException {
        FileInfo file = changedAt(Instant.now().plusMillis(300));

        assertThat(clearBytes(file)).isPositive();

        assertThat(Instant.now()).isAfter(file.changed().plus(file.clockTick()));
    }

    @Test
    void nothingGoesClearIfItsTimesLieInTheFuture() throws IOException {
        assertThat(clearBytes(changedAt(Instant.now().plusSeconds(3600)))).isZero();
        assertThat(notes).singleElement().asString().contains("in the future");
    }

    private static FileInfo changedAt(Instant time) {
        return FileInfo.of(FileInfo.Kind.FILE, 19, new FileInfo.Metadata(0, time), "");
    }

    private long clearBytes(FileInfo file) throws IOException {
        Marker marker = TagMarker.DEFAULT;
        try (Source source = Source.ofStream(new Input(file, UTF_8.encode("plain text<$S>x<$E>")), Cancellation.NEVER);
                FileDocument content = requireNonNull(source.next(unsent -> {})).open(Cancellation.NEVER, true);
                MarkedStream marked = content.guard(marker, marker.open(content, 1024, notes::add), notes::add)) {
            Chunk chunk = requireNonNull(marked.next());
            long clear = chunk.runs().bytes(false);
            chunk.release();
            return clear;
        }
    }
}
