package dev.sieve.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewFileTest {
    private static final byte[] KEY = {1, 2, 3};

    @TempDir
    Path dir;

    @Test
    void itsFolderMayBeALink() throws IOException {
        Path real = Files.createDirectory(dir.resolve("real"));
        Path link = Files.createSymbolicLink(dir.resolve("link"), real);
        NewFile.createSecret(link.resolve("key"), KEY);
        assertThat(real.resolve("key")).hasBinaryContent(KEY);
    }

    @Test
    void aSecretReplacesNothingAndLeavesNoCopy() throws IOException {
        Path taken = Files.writeString(dir.resolve("key"), "old");
        assertThatThrownBy(() -> NewFile.createSecret(taken, KEY)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(taken).hasContent("old");
        assertThat(dir.toFile().list()).containsExactly("key");
    }
}
