package dev.sieve.vault.internal.store;

import java.util.ArrayList;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.store.Names;
import java.nio.ByteBuffer;
import java.util.Objects;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.FileInfo;
import java.nio.channels.ReadableByteChannel;
import java.io.IOException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import org.jspecify.annotations.Nullable;
import java.time.Instant;
import dev.sieve.OnExists;
import java.util.List;

import dev.sieve.internal.folder.Shelf;

/** Shows a backend to the readers that still take a {@link Shelf}. */
public record VaultStore(Backend backend) implements Shelf {
    @Override
    public @Nullable Item open(String name) throws IOException {
        FileInfo info;
        try {
            info = Names.fault(name) == null && !Names.isTooLong(name) ? backend.stat(name) : null;
        } catch (ForbiddenNameException behindLink) {
            return null;
        }
        return info == null || !info.isFile() ? null : new Opened(backend.open(name));
    }

    @Override
    public List<Listed> list(String after, int limit) throws IOException {
        List<Listed> all = new ArrayList<>();
        try (TreeWalker walker = new TreeWalker(backend)) {
            walker.enter("");
            for (Backend.Child child = walker.next(); child != null; child = walker.next()) {
                FileInfo info = child.info();
                if (info != null && info.isFolder()) walker.enter(child.name());
                if (info == null || !info.isFile() || Names.compare(child.name(), after) <= 0) continue;
                all.add(new Listed(child.name(), info.size(), info.modified()));
            }
        }
        return all.stream().sorted((a, b) -> Names.compare(a.name(), b.name())).limit(limit).toList();
    }

    public void put(String name, ReadableByteChannel content) throws IOException {
        FileInfo.Metadata metadata = new FileInfo.Metadata(0600, Instant.now());
        Upload upload = backend.create(name, FileInfo.of(FileInfo.Kind.STREAM, -1, metadata, ""));
        upload.begin(0);
        ByteBuffer buffer = ByteBuffer.allocate(1 << 18);
        long size = 0;
        while (content.read(buffer.clear()) >= 0) {
            upload.write(size, new ByteBuffer[] {buffer.flip()});
            size += buffer.limit();
        }
        upload.finish(size, metadata);
        IOException failure = backend.commit(List.of(upload), OnExists.REPLACE).get(0).failure();
        if (failure != null) throw failure;
    }

    @Override
    public void close() {
        backend.close();
    }

    private record Opened(OpenFile content) implements Item {
        @Override
        public String version() {
            FileInfo info = content.info();
            return Integer.toHexString(Objects.hash(info.identity(), info.changed())) + "-" + Long.toHexString(info.size());
        }

        @Override
        public Instant modified() {
            return content.info().modified();
        }

        @Override
        public long size() {
            return content.size();
        }

        @Override
        public ReadableByteChannel read(long position, long length) throws IOException {
            return content.read(position, length);
        }

        @Override
        public void close() throws IOException {
            content.close();
        }
    }
}
