package dev.sieve.vault.internal.file;

import static dev.sieve.vault.internal.file.Samples.KEY;
import static dev.sieve.vault.internal.file.Samples.bytes;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CipherPipelineTest {
    private static final Suite SUITE = Suite.AES_256_GCM;
    private static final Parallelism MANY = new Parallelism(8, 1);

    @Test
    void manyThreadsKeepTheOrderOfATrickle() throws IOException {
        byte[] plain = bytes(1_000_000);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Samples.encryptor(SUITE).encrypt(trickle(plain), Channels.newChannel(file), MANY);
        ByteArrayOutputStream opened = new ByteArrayOutputStream();

        new Decryptor(trickle(file.toByteArray())).decrypt(List.of(KEY), Channels.newChannel(opened), MANY);

        assertArrayEquals(plain, opened.toByteArray());
    }

    private static ReadableByteChannel trickle(byte[] bytes) {
        Random random = new Random(1);
        return Channels.newChannel(new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int at, int length) {
                return super.read(into, at, Math.min(length, 1 + random.nextInt(pos < 500 ? 2 : 999)));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        });
    }

    @Test
    void aSourceThatFailsLeavesAFileThatReadsAsTruncated() {
        InputStream failing = new SequenceInputStream(new ByteArrayInputStream(bytes(100_000)), new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("bad sector");
            }

            @Override
            public int read(byte[] into, int at, int length) throws IOException {
                return read();
            }
        });
        ByteArrayOutputStream file = new ByteArrayOutputStream();

        assertThatThrownBy(() ->
                        Samples.encryptor(SUITE).encrypt(Channels.newChannel(failing), Channels.newChannel(file), MANY))
                .hasMessage("bad sector");

        assertThatThrownBy(() -> Samples.open(file.toByteArray())).hasMessageContaining("is truncated");
    }

    @Test
    void aSinkThatFailsEndsAnEndlessSource() throws IOException {
        ReadableByteChannel endless = Channels.newChannel(new ByteArrayInputStream(new byte[0]) {
            @Override
            public synchronized int read(byte[] into, int at, int length) {
                return length;
            }
        });
        OutputStream small = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] from, int at, int length) {
                if (size() > 200_000) throw new IllegalStateException("full");
                super.write(from, at, length);
            }
        };

        assertThatThrownBy(() -> Samples.encryptor(SUITE).encrypt(endless, Channels.newChannel(small), MANY))
                .hasMessage("full");
    }

    @Test
    void damageIsReportedWhileThePipeIsSilentAndNothingFollowsIt() throws IOException {
        byte[] plain = bytes(100_000);
        byte[] file = Samples.encrypt(SUITE, plain);
        file[20_000] ^= 1;
        Pipe pipe = Pipe.open();
        try (Pipe.SinkChannel writer = pipe.sink();
                Pipe.SourceChannel reader = pipe.source()) {
            writer.write(ByteBuffer.wrap(file, 0, 60_000));
            ByteArrayOutputStream opened = new ByteArrayOutputStream();

            assertThatThrownBy(() -> new Decryptor(reader).decrypt(List.of(KEY), Channels.newChannel(opened), MANY))
                    .hasMessageContaining("altered in chunk 1");

            assertArrayEquals(Arrays.copyOf(plain, SUITE.chunkBytes()), opened.toByteArray());
        }
    }
}
