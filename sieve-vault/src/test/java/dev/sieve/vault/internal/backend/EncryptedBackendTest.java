package dev.sieve.vault.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.BackendContract;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.OpenedFiles;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncryptedBackendTest extends BackendContract {
    private final X25519Identity key = X25519Identity.generate();
    private final Encryptor encryptor = new Encryptor(Suite.AGE, List.of(key.recipient()));

    @TempDir
    Path folder;

    /** The contract both writes and reads, so it gets a backend that has both kinds of key. */
    @Override
    protected Backend connect() throws IOException {
        return new EncryptedBackend(disk(), encryptor, new OpenedFiles(List.of(key)), null);
    }

    private Backend disk() throws IOException {
        return DiskBackend.serve(folder, false);
    }

    @Override
    protected long heldBytes() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Override
    protected long storedSize(long size) {
        try {
            return encryptor.envelopeBytes() + Suite.AGE.encryptedPayloadBytes(size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected byte[] version(String name, int number) throws IOException {
        return decrypted(Names.versionOf(backend.storedName(name), number));
    }

    private byte[] decrypted(String name) throws IOException {
        try (Backend reader = EncryptedBackend.decrypting(disk(), List.of(key));
                OpenFile file = reader.open(name)) {
            return read(file, 0, file.size());
        }
    }

    @Test
    void withoutAnIdentityItKnowsSizesButCannotRead() throws IOException {
        put("f", seeded(100));
        Encryptor forTwo = new Encryptor(
                Suite.AGE, List.of(key.recipient(), X25519Identity.generate().recipient()));
        try (Backend blind = EncryptedBackend.encrypting(disk(), forTwo)) {
            assertThat(blind.hasSize("f", blind.stat("f"), 100)).isTrue();
            assertThat(blind.hasSize("f", blind.stat("f"), 101)).isFalse();
            assertThat(blind.can(Backend.Capability.READ_BACK)).isFalse();
            assertThatThrownBy(() -> blind.open("f")).hasMessageContaining("no key");
            assertThat(blind.localPath("f")).isEqualTo(folder.toRealPath().resolve("f.age"));
        }
    }

    @Test
    void aPlainFileDoesNotPassForAnEncryptedOne() throws IOException {
        Files.write(folder.resolve("f"), seeded(1));

        assertThat(backend.stat("f")).isNull();
        assertThat(files(backend)).isEmpty();
    }

    @Test
    void anInterruptedFileLeavesNothingToResume() throws IOException {
        Upload upload = backend.create("f", file(2 * LARGE));
        upload.begin(0);
        upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(seeded(LARGE))});
        upload.abandon(true);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aReaderMayUseEitherNameAndGetsTheNewerCipher() throws IOException {
        put("f", seeded(1));
        try (Backend aes =
                EncryptedBackend.encrypting(disk(), new Encryptor(Suite.AES_256_GCM, List.of(key.recipient())))) {
            store(aes, OnExists.REPLACE, "f", seeded(2));
        }
        Files.setLastModifiedTime(folder.resolve("f.age"), FileTime.fromMillis(0));

        assertThat(decrypted("f")).isEqualTo(seeded(2));
        assertThat(decrypted("f.age")).isEqualTo(seeded(1));
    }

    @Test
    void fillingAHoleHasALimitAndCanBeCancelled() throws IOException {
        Cancellation cancelled = () -> {
            throw new SieveException(SieveException.Kind.CONNECTION, "the client has gone");
        };
        try (Backend view = backend.within("", cancelled)) {
            Upload upload = view.create("f", file(1L << 40));
            upload.begin(0);
            assertThatThrownBy(() -> upload.finish(1L << 40, METADATA)).hasMessageContaining("holes are over");
            assertThatThrownBy(() -> upload.finish(1L << 30, METADATA)).hasMessage("the client has gone");
            upload.abandon(false);
        }
    }
}
