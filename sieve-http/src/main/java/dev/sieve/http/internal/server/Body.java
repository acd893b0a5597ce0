package dev.sieve.http.internal.server;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeReader;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A reply's content, read a piece at a time so that memory does not depend on its size. Its methods block. */
final class Body implements Closeable {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int REGION_BYTES = 2 << 20;

    private final @Nullable RangeReader content;
    private final long start;
    private final long end;
    private long position;
    private @Nullable ReadableByteChannel reader;

    private Body(@Nullable RangeReader content, @Nullable ReadableByteChannel reader, long start, long length) {
        this.content = content;
        this.reader = reader;
        this.start = start;
        position = start;
        end = start + length;
    }

    static Body of(RangeReader content, long start, long length) {
        return new Body(content, null, start, length);
    }

    static Body of(byte[] bytes) {
        return new Body(null, Channels.newChannel(new ByteArrayInputStream(bytes)), 0, bytes.length);
    }

    long remaining() {
        return end - position;
    }

    /**
     * Returns the next piece, for the caller to write or release.
     *
     * @param regions whether the connection can send straight from a file, as it cannot under TLS
     */
    ReferenceCounted next(boolean regions) throws IOException {
        FileChannel file = regions && content instanceof OpenFile open ? open.channel() : null;
        if (file == null) return read((int) Math.min(PIECE_BYTES, remaining()));
        CachedRegion region = CachedRegion.load(file, position, Math.min(REGION_BYTES, remaining()));
        position += region.count();
        return region;
    }

    private ByteBuf read(int bytes) throws IOException {
        if (reader == null) reader = requireNonNull(content).read(position, remaining());
        ByteBuf piece = Buffers.direct(bytes);
        try {
            ByteBuffer into = piece.nioBuffer(0, bytes);
            // The first byte does not wait for a second chunk.
            while (position == start ? into.position() == 0 : into.hasRemaining()) {
                if (reader.read(into) < 0) throw new EOFException("the file ended early");
            }
            position += into.position();
            return piece.writerIndex(into.position()).retain();
        } finally {
            piece.release();
        }
    }

    @Override
    public void close() throws IOException {
        try (content) {
            if (reader != null) reader.close();
        }
    }
}
