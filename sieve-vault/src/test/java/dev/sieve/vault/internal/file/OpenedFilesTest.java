package dev.sieve.vault.internal.file;

import static dev.sieve.vault.internal.file.Samples.KEY;
import static dev.sieve.vault.internal.file.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sieve.internal.folder.Shelf;
import dev.sieve.internal.store.RangeReader;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenedFilesTest {
    private static final Suite SUITE = Suite.AES_256_GCM;

    private final OpenedFiles files = new OpenedFiles(List.of(KEY));

    @Test
    void aFileIsUnlockedOnceUntilItIsForgotten() throws IOException {
        byte[] file = Samples.seal(SUITE, bytes(100));
        assertThat(askedToOpen("a", file)).isPositive();
        assertThat(askedToOpen("a", file)).isZero();
        assertArrayEquals(bytes(100), read("1", file));

        for (int i = 0; i < 256; i++) askedToOpen("other" + i, file);

        assertThat(askedToOpen("a", file)).isPositive();
    }

    @Test
    void aChangedFileIsReadAfreshOrFails() throws IOException {
        byte[] file = Samples.seal(SUITE, bytes(40_000));
        read("1", file);
        byte[] other = Samples.seal(SUITE, new byte[40_000]);

        assertArrayEquals(new byte[40_000], read("2", other));
        assertThatThrownBy(() -> read("1", other)).hasMessageContaining("altered");
        assertThatThrownBy(() -> askedToOpen("a", Arrays.copyOf(file, file.length - 1)))
                .hasMessageContaining("truncated");
    }

    private long askedToOpen(String name, byte[] file) throws IOException {
        Samples.InMemory bytes = new Samples.InMemory(file);
        files.open(name, new Stored(bytes, "1")).close();
        return bytes.askedBytes;
    }

    private byte[] read(String version, byte[] file) throws IOException {
        try (PlainView view = files.open("a", new Stored(new Samples.InMemory(file), version))) {
            return Samples.read(view, 0, view.size());
        }
    }

    private record Stored(RangeReader bytes, String version) implements Shelf.Item {
        @Override
        public long size() {
            return bytes.size();
        }

        @Override
        public ReadableByteChannel read(long position, long length) throws IOException {
            return bytes.read(position, length);
        }

        @Override
        public Instant modified() {
            return Instant.EPOCH;
        }

        @Override
        public void close() {}
    }
}
