package dev.sieve.bench.storage;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Region;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.PlainView;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/** Reads a store in this process. */
record Stored(Method method, Backend store, List<X25519Identity> keys) implements Source {
    @Override
    public void readAll(String name, WritableByteChannel out) throws IOException {
        Parallelism oneThread = new Parallelism(1, method.chunkBytes);
        try (OpenFile item = store.open(name);
                ReadableByteChannel stored = item.read(0, item.size())) {
            if (method.kind == Method.Kind.CHUNKED) {
                new Decryptor(stored).decrypt(keys, out, oneThread);
                return;
            }
            try (Region encrypted = new Region(item.size());
                    Region plain = new Region(item.size())) {
                Region.copy(stored, encrypted.writer());
                new Decryptor(encrypted.reader()).decrypt(keys, plain.writer(), oneThread);
                Region.copy(plain.reader(), out);
            }
        }
    }

    @Override
    public void seek(String name, long position, Visit visit) throws IOException {
        try (PlainView view = PlainView.open(requireNonNull(store.open(name)), keys);
                ReadableByteChannel plain = view.read(position, view.size() - position)) {
            visit.accept(plain);
        }
    }
}
