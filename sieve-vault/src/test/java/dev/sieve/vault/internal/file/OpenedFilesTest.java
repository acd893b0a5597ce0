package dev.sieve.vault.internal.file;

import static dev.sieve.vault.internal.file.Samples.KEY;
import static dev.sieve.vault.internal.file.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenedFilesTest {
    private static final Suite SUITE = Suite.AES_256_GCM;

    private final OpenedFiles files = new OpenedFiles(List.of(KEY));

    @Test
    void aFileIsUnlockedOnceUntilItIsForgotten() throws IOException {
        byte[] file = Samples.encrypt(SUITE, bytes(100));
        assertThat(askedToOpen("a", file)).isPositive();
        assertThat(askedToOpen("a", file)).isZero();
        assertArrayEquals(bytes(100), read("1", file));

        for (int i = 0; i < 256; i++) askedToOpen("other" + i, file);

        assertThat(askedToOpen("a", file)).isPositive();
    }

    @Test
    void aChangedFileIsReadAfreshOrFails() throws IOException {
        byte[] file = Samples.encrypt(SUITE, bytes(40_000));
        read("1", file);
        byte[] other = Samples.encrypt(SUITE, new byte[40_000]);

        assertArrayEquals(new byte[40_000], read("2", other));
        assertThatThrownBy(() -> read("1", other)).hasMessageContaining("altered");
        assertThatThrownBy(() -> askedToOpen("a", Arrays.copyOf(file, file.length - 1)))
                .hasMessageContaining("truncated");
    }

    private long askedToOpen(String name, byte[] file) throws IOException {
        Samples.InMemory bytes = new Samples.InMemory(file);
        files.open(name, "1", bytes).close();
        return bytes.askedBytes;
    }

    private byte[] read(String version, byte[] file) throws IOException {
        try (PlainView view = files.open("a", version, new Samples.InMemory(file))) {
            return Samples.read(view, 0, view.size());
        }
    }
}
