package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.OnExists;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Backend.Capability;
import dev.sieve.internal.store.Backend.Committed;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A flat folder in memory, in which a file appears only when it is committed. */
final class MemoryBackend implements Backend {
    private static final FileInfo.Metadata METADATA = new FileInfo.Metadata(0600, Instant.EPOCH);

    final Map<String, String> files = Collections.synchronizedMap(new TreeMap<>());

    /** For each upload that was abandoned, whether its partial file was to be kept. */
    final Map<String, Boolean> resumable = new ConcurrentHashMap<>();

    /** Sees each read that does not go on where the last one ended, and may change the text. */
    UnaryOperator<String> onSeek = text -> text;

    private final class Pending implements Upload {
        final String name;
        final StringBuilder text = new StringBuilder();

        Pending(String name) {
            this.name = name;
        }

        @Override
        public void begin(long keptBytes) {
            text.setLength(0);
        }

        @Override
        public void write(long position, ByteBuffer[] content) throws IOException {
            if (name.equals("unstorable")) throw new IOException("no room");
            for (ByteBuffer part : content) text.append(ISO_8859_1.decode(part));
        }

        @Override
        public void finish(long size, FileInfo.Metadata metadata) {}

        @Override
        public void abandon(boolean keepPartial) {
            resumable.put(name, keepPartial);
        }
    }

    private final class Content implements OpenFile {
        private final FileInfo info;
        private String text;
        private long end;

        Content(FileInfo info, String text) {
            this.info = info;
            this.text = text;
        }

        @Override
        public FileInfo info() {
            return info;
        }

        @Override
        public void readFully(long position, ByteBuffer into) throws EOFException {
            if (position != end) text = onSeek.apply(text);
            end = position + into.remaining();
            if (end > text.length()) throw new EOFException();
            into.put(text.substring((int) position, (int) position + into.remaining())
                    .getBytes(ISO_8859_1));
        }

        @Override
        public ReadableByteChannel read(long position, long length) {
            return Channels.newChannel(
                    new ByteArrayInputStream(text.getBytes(ISO_8859_1), (int) position, (int) length));
        }

        @Override
        public void close() {}
    }

    @Override
    public boolean can(Capability capability) {
        return true;
    }

    @Override
    public Backend within(String folder, Cancellation cancellation) {
        return this;
    }

    @Override
    public FileInfo stat(String name) {
        if (name.isEmpty()) return FileInfo.of(FileInfo.Kind.FOLDER, 0, METADATA, "");
        String text = files.get(name);
        return text == null ? null : FileInfo.of(FileInfo.Kind.FILE, text.length(), METADATA, "");
    }

    @Override
    public Listing list(String folder) {
        Iterator<String> names = List.copyOf(files.keySet()).iterator();
        return new Listing() {
            @Override
            public Child next() {
                if (!names.hasNext()) return null;
                String name = names.next();
                return new Child(name, stat(name), null);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public OpenFile open(String name) {
        return new Content(stat(name), files.get(name));
    }

    @Override
    public void makeFolder(String name) {}

    @Override
    public Upload create(String name, FileInfo wanted) {
        return new Pending(name);
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) {
        Pending same = new Pending(name);
        same.text.append(files.get(name));
        return same;
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) {
        for (Upload upload : uploads) files.put(((Pending) upload).name, ((Pending) upload).text.toString());
        return Collections.nCopies(uploads.size(), Committed.PLACED);
    }

    @Override
    public void remove(String name, FileInfo expected) {
        files.remove(name);
    }

    @Override
    public void close() {}
}
