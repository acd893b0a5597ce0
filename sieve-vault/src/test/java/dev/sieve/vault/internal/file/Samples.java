package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.RangeReader;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** Encrypted files in memory. */
final class Samples {
    static final X25519Identity KEY = X25519Identity.generate();

    private Samples() {}

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static ReadableByteChannel channel(byte[] bytes) {
        return Channels.newChannel(new ByteArrayInputStream(bytes));
    }

    static Encryptor encryptor(Suite suite) {
        return new Encryptor(suite, List.of(KEY.recipient()));
    }

    static byte[] encrypt(Suite suite, byte[] plain) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        encryptor(suite).encrypt(channel(plain), Channels.newChannel(out), new Parallelism(2, 1));
        return out.toByteArray();
    }

    static byte[] open(byte[] file) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Decryptor(channel(file)).decrypt(List.of(KEY), Channels.newChannel(out), new Parallelism(1, 128 * 1024));
        return out.toByteArray();
    }

    static byte[] read(RangeReader file, long position, long length) throws IOException {
        try (InputStream in = Channels.newInputStream(file.read(position, length))) {
            return in.readAllBytes();
        }
    }

    static byte[] seek(byte[] file, List<? extends Identity> identities) throws IOException {
        try (PlainView view = PlainView.open(new InMemory(file), identities)) {
            return read(view, 0, view.size());
        }
    }

    /** Counts what is asked of it. */
    static final class InMemory implements RangeReader {
        private final byte[] bytes;
        long askedBytes;

        InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public ReadableByteChannel read(long position, long length) {
            Objects.checkFromIndexSize(position, length, size());
            askedBytes += length;
            return Channels.newChannel(new ByteArrayInputStream(bytes, (int) position, (int) length));
        }

        @Override
        public void close() {}
    }
}
