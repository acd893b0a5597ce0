package dev.sieve.vault.internal.file;

import static dev.sieve.vault.internal.file.Samples.KEY;
import static dev.sieve.vault.internal.file.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.Recipient;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("also-without-native")
class RoundTripTest {
    @ParameterizedTest
    @EnumSource
    void everyWayOfEncryptingOpensEveryWayAtTheEdgesOfChunks(Suite suite) throws IOException {
        int chunk = suite.chunkBytes();
        int batch = 128 * 1024;
        for (int size : new int[] {0, 1, chunk - 1, chunk, chunk + 1, batch - 1, batch, batch + 1, 2 * batch}) {
            byte[] plain = bytes(size);
            for (byte[] file : List.of(Samples.encrypt(suite, plain), encryptInPieces(suite, plain))) {
                assertArrayEquals(plain, Samples.open(file), "size " + size);
                assertArrayEquals(plain, Samples.seek(file, List.of(KEY)), "size " + size);
                assertThat(Envelope.read(new Samples.InMemory(file)).length() + suite.encryptedPayloadBytes(size))
                        .isEqualTo(file.length);
            }
        }
    }

    private static byte[] encryptInPieces(Suite suite, byte[] plain) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Random random = new Random(plain.length);
        try (EncryptingWriter writer = Samples.encryptor(suite).start(Channels.newChannel(out))) {
            for (int at = 0, length; at < plain.length; at += length) {
                length = Math.min(plain.length - at, random.nextInt(50_000));
                writer.write(ByteBuffer.wrap(plain, at, length));
            }
            writer.finish();
            assertThatThrownBy(writer::finish).isInstanceOf(IllegalStateException.class);
        }
        return out.toByteArray();
    }

    @ParameterizedTest
    @EnumSource
    void aRandomRangeEqualsThePlaintextAndReadsOnlyItsChunks(Suite suite) throws IOException {
        byte[] plain = bytes(5 * suite.chunkBytes() + 123);
        Samples.InMemory file = new Samples.InMemory(Samples.encrypt(suite, plain));
        Random random = new Random(7);
        try (PlainView view = PlainView.open(file, List.of(KEY))) {
            assertThat(view.size()).isEqualTo(plain.length);
            for (int i = 0; i < 100; i++) {
                int from = i % 4 == 0 ? random.nextInt(6) * suite.chunkBytes() : random.nextInt(plain.length + 1);
                int length = random.nextInt(Math.min(plain.length - from, i % 2 == 0 ? 9 : plain.length) + 1);
                file.askedBytes = 0;

                assertArrayEquals(Arrays.copyOfRange(plain, from, from + length), Samples.read(view, from, length));

                assertThat(file.askedBytes)
                        .isLessThan(suite.encryptedPayloadBytes(length) + 2L * suite.encryptedChunkBytes());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachOfManyRecipientsOpensItAndNobodyElse(Suite suite) throws IOException {
        List<X25519Identity> keys =
                Stream.generate(X25519Identity::generate).limit(50).toList();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Encryptor(suite, keys.stream().map(X25519Identity::recipient).toList())
                .encrypt(Samples.channel(bytes(99)), Channels.newChannel(out), Parallelism.of(1));

        for (int i : new int[] {0, 25, 49}) {
            assertArrayEquals(bytes(99), Samples.seek(out.toByteArray(), List.of(KEY, keys.get(i))));
        }
        assertThatThrownBy(() -> Samples.open(out.toByteArray())).hasMessageStartingWith("wrong key");
    }

    @ParameterizedTest
    @EnumSource
    void oneEncryptorNeverRepeatsAKeyStream(Suite suite) throws IOException {
        Encryptor encryptor = Samples.encryptor(suite);
        Set<ByteBuffer> starts = new HashSet<>();
        for (int i = 0; i < 2; i++) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            encryptor.encrypt(
                    Samples.channel(new byte[6 * suite.chunkBytes()]), Channels.newChannel(out), new Parallelism(3, 1));
            byte[] file = out.toByteArray();
            int start = (int) Envelope.read(new Samples.InMemory(file)).length();
            for (int chunk = 0; chunk < 6; chunk++) {
                starts.add(ByteBuffer.wrap(file, start + chunk * suite.encryptedChunkBytes() + 16, 32));
            }
        }
        assertThat(starts).hasSize(12);
    }

    @Test
    void aPassphraseGoesAloneAndAFileNeedsSomeone() {
        Passphrase passphrase = new Passphrase("x".toCharArray(), 2);
        for (List<Recipient> wrong : List.of(List.<Recipient>of(), List.of(passphrase, KEY.recipient()))) {
            assertThatThrownBy(() ->
                            new Encryptor(Suite.AGE, wrong).start(Channels.newChannel(new ByteArrayOutputStream())))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }
}
