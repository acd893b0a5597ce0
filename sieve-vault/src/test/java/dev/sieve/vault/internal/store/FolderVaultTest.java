package dev.sieve.vault.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderVaultTest extends StoreContract {
    @TempDir
    Path temp;

    private Path folder() {
        return temp.resolve("store");
    }

    @Override
    VaultStore connect(VaultStore.Access access) throws IOException {
        return VaultStore.folder(folder(), access);
    }

    @Override
    long heldBytes() throws IOException {
        try (Stream<Path> all = Files.walk(folder())) {
            return all.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Test
    void noLinkIsFollowedAndNoUnfinishedFileIsShown() throws IOException {
        Path outside = Files.writeString(temp.resolve("outside"), "secret");
        Files.createSymbolicLink(folder().resolve("file"), outside);
        Files.createSymbolicLink(folder().resolve("up"), temp);
        String unfinished = ".sieve-" + "0".repeat(32) + ".temp";
        Files.writeString(folder().resolve(unfinished), "half");

        for (String name : new String[] {"file", "up/outside", "../outside", unfinished}) {
            assertThat(store.open(name)).as(name).isNull();
        }
        assertThat(store.list("", 10)).isEmpty();
    }

    @Test
    void aFileIsFoundBehindMoreEmptyFoldersThanOneReadingKeeps() throws IOException {
        for (int i = 0; i < 600; i++) Files.createDirectory(folder().resolve("empty" + i));
        put("last", seeded(1));

        assertThat(names(store.list("", 1))).containsExactly("last");
    }

    @Test
    void aReaderMakesNoFolder() {
        Path missing = temp.resolve("missing");

        assertThatThrownBy(() -> VaultStore.folder(missing, VaultStore.Access.READ))
                .hasMessageContaining("no such file or folder");
        assertThat(missing).doesNotExist();
    }
}
