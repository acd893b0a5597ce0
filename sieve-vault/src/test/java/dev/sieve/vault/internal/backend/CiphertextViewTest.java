package dev.sieve.vault.internal.backend;

import static dev.sieve.BackendContract.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.BackendContract;
import dev.sieve.OnExists;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.UnusableContentException;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CiphertextViewTest {
    private final X25519Identity key = X25519Identity.generate();

    @TempDir
    Path folder;

    private Backend sending(Suite suite) {
        return EncryptedBackend.sending(
                DiskBackend.at(folder), new Encryptor(suite, List.of(key.recipient(), key.recipient())));
    }

    private Backend restoring() {
        return EncryptedBackend.restoring(DiskBackend.at(folder), List.of(key));
    }

    private static byte[] read(OpenFile file, int step) throws IOException {
        byte[] all = new byte[(int) file.size()];
        for (int at = 0; at < all.length; at += step) {
            ByteBuffer piece = ByteBuffer.allocateDirect(Math.min(step, all.length - at));
            file.readFully(at, piece);
            piece.flip().get(all, at, piece.remaining());
        }
        return all;
    }

    @ParameterizedTest
    @EnumSource(Suite.class)
    void everySizeIsKnownInAdvanceAndComesBack(Suite suite) throws Exception {
        for (int size : new int[] {0, 1, 16384, 65535, 65536, 65537, 131072, 131073, 400_000}) {
            Files.write(folder.resolve("f"), seeded(size));
            try (OpenFile file = sending(suite).open("f")) {
                assertThat(sending(suite).stat("f").size()).isEqualTo(file.size());
                BackendContract.store(restoring(), OnExists.REPLACE, "g", read(file, size % 2 == 0 ? 200_000 : 999));
                assertThat(folder.resolve("g")).hasBinaryContent(seeded(size));
                assertThat(restoring().hasSize("g", restoring().stat("g"), file.size()))
                        .isTrue();
                assertThat(restoring().hasSize("g", restoring().stat("g"), file.size() + 1))
                        .isFalse();
            }
        }
    }

    @Test
    void noByteIsEverEncryptedTwiceUnderOneKey() throws Exception {
        Files.write(folder.resolve("f"), new byte[200_000]);
        try (OpenFile file = sending(Suite.AGE).open("f")) {
            byte[] first = read(file, 100_000);
            assertThatThrownBy(() -> file.readFully(1000, ByteBuffer.allocate(1)))
                    .hasMessageContaining("only in order");
            byte[] second = read(file, 100_000);
            // The same key and nonces would give the same bytes.
            for (int at = 1000; at < 200_000; at += 1000)
                assertThat(Arrays.copyOfRange(second, at, at + 16))
                        .isNotEqualTo(Arrays.copyOfRange(first, at, at + 16));
        }
    }

    @Test
    void aFileThatGrewStillHoldsWhatWasReadAndOneThatWasRewrittenDoesNot() throws Exception {
        Path log = Files.write(folder.resolve("f"), seeded(300_000));
        try (OpenFile file = sending(Suite.AGE).open("f")) {
            read(file, 100_000);
            Files.write(log, seeded(5), StandardOpenOption.APPEND);
            assertThat(file.stillHoldsWhatWasRead()).isTrue();
            Files.write(log, seeded(5), StandardOpenOption.WRITE);
            assertThat(file.stillHoldsWhatWasRead()).isFalse();
        }
    }

    @Test
    void aCutOrExtendedFileIsRefusedAndLeavesNothing() throws Exception {
        Files.write(folder.resolve("f"), seeded(3 * 65536));
        byte[] whole;
        try (OpenFile file = sending(Suite.AGE).open("f")) {
            whole = read(file, 1 << 20);
        }
        for (int length : new int[] {
            0, 10, 282, whole.length - 2 * 65552, whole.length - 65552, whole.length - 1, whole.length + 1
        }) {
            Upload upload = restoring().create("g", BackendContract.file(length));
            upload.begin(0);
            assertThatThrownBy(() -> {
                        upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(Arrays.copyOf(whole, length))});
                        upload.finish(length, BackendContract.METADATA);
                    })
                    .isInstanceOf(UnusableContentException.class);
            upload.abandon(true);
            assertThat(folder.toFile().list()).containsExactly("f");
        }
    }
}
