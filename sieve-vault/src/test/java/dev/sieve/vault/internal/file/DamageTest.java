package dev.sieve.vault.internal.file;

import static dev.sieve.vault.internal.file.Samples.KEY;
import static dev.sieve.vault.internal.file.Samples.bytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Header;
import dev.sieve.vault.internal.age.Input;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest {
    @ParameterizedTest
    @EnumSource
    void everyCutAndEveryFlipIsRefused(Suite suite) throws IOException {
        byte[] file = Samples.encrypt(suite, bytes(20));
        for (int at = 0; at < file.length; at++) {
            assertFails(Arrays.copyOf(file, at), "truncated");
            byte[] flipped = file.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            assertFails(flipped, "");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theMessageSaysWhatHappened(Suite suite) throws IOException {
        byte[] file = Samples.encrypt(suite, bytes(3 * suite.chunkBytes() + 500));
        int size = suite.encryptedChunkBytes();
        int start = (int) Envelope.read(new Samples.InMemory(file)).length();
        byte[] head = Arrays.copyOf(file, start + size);
        byte[] second = Arrays.copyOfRange(file, start + size, start + 2 * size);
        byte[] third = Arrays.copyOfRange(file, start + 2 * size, start + 3 * size);
        byte[] last = Arrays.copyOfRange(file, start + 3 * size, file.length);

        assertFails(concatenate(head, second), "is truncated;");
        assertFails(Arrays.copyOf(file, file.length - 1), "is truncated, or altered in its last chunk");
        assertFails(concatenate(file, new byte[] {'\n'}), "is extended");
        assertFails(concatenate(head, third, second, last), "is reordered: chunk 2 stands where chunk 1 belongs");
        assertFails(concatenate(head, second, second, last), "is reordered: chunk 1 stands where chunk 2 belongs");
        assertFails(concatenate(head, second, last), "is reordered: chunk 3 stands where chunk 2 belongs");
    }

    @Test
    void aWholeFileAppendedIsToldFromAnAlteration() throws IOException {
        byte[] file = Samples.encrypt(Suite.AES_256_GCM, bytes(45_000));
        assertThatThrownBy(() -> Samples.open(concatenate(file, file))).hasMessageContaining("is extended");

        file[file.length / 2] ^= 1;
        assertFails(file, "was altered in chunk 1, which held bytes 16384-32767");
    }

    @Test
    void aChunkOfAnotherFileIsRefused() throws IOException {
        byte[] file = Samples.encrypt(Suite.AGE, bytes(100));
        byte[] other = Samples.encrypt(Suite.AGE, bytes(100));
        System.arraycopy(other, other.length - 116, file, file.length - 116, 116);
        assertFails(file, "altered");
    }

    @Test
    void aViewGivesWhatIsSoundAndNothingAfterAFailure() throws IOException {
        byte[] plain = bytes(200_000);
        byte[] file = Samples.encrypt(Suite.AGE, plain);
        file[100_000] ^= 1;
        try (PlainView view = PlainView.open(new Samples.InMemory(file), List.of(KEY));
                ReadableByteChannel range = view.read(0, plain.length)) {
            ByteBuffer got = ByteBuffer.allocate(plain.length);
            assertThatThrownBy(() -> Input.readFully(range, got)).hasMessageContaining("altered in chunk 1");
            assertThatThrownBy(() -> range.read(got)).isInstanceOf(IOException.class);
            assertArrayEquals(Arrays.copyOf(Arrays.copyOf(plain, 65_536), plain.length), got.array());
            assertArrayEquals(Arrays.copyOfRange(plain, 150_000, 150_010), Samples.read(view, 150_000, 10));
        }
    }

    @Test
    void aHeaderHasLimits() {
        String start = "age-encryption.org/v1\n";
        assertFails((start + "-> a\n\n".repeat(Header.MAX_STANZAS + 1)).getBytes(US_ASCII), "over 1024 stanzas");
        assertFails((start + "a".repeat(Header.MAX_BYTES)).getBytes(US_ASCII), "over 1 MiB");
    }

    @Test
    void whatIsNoEncryptedFileIsNamed() {
        assertFails("id,name\n1,a\n".getBytes(US_ASCII), "is it really encrypted?");
        assertFails("-----BEGIN AGE".getBytes(StandardCharsets.UTF_16), "UTF-16");
        assertFails("age-encryption.org/v1\r\n".getBytes(US_ASCII), "binary mode");
        assertFails("sieve/2\n....".getBytes(US_ASCII), "upgrade");
    }

    private static void assertFails(byte[] file, String words) {
        assertThatThrownBy(() -> Samples.open(file))
                .isInstanceOf(SieveException.class)
                .hasMessageContaining(words);
        assertThatThrownBy(() -> Samples.seek(file, List.of(KEY))).isInstanceOf(SieveException.class);
    }
}
