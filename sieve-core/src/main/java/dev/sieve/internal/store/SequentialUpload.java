package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;

/** An upload to a place that can only be appended to. It never resumes, and it writes holes out as zeros. */
public abstract class SequentialUpload implements Upload {
    /** A hole costs the sender a few bytes, and the backend its whole length. */
    private static final long MAX_HOLE_GIB = 256;

    private static final ByteBuffer ZEROS = ByteBuffer.allocate(64 * 1024).asReadOnlyBuffer();

    private final Cancellation cancellation;
    private long appendedBytes;
    private long holeBytes;

    protected SequentialUpload(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /** Starts the content, and drops whatever was appended before. */
    protected abstract void start() throws IOException;

    /** Consumes the buffer. */
    protected abstract void append(ByteBuffer content) throws IOException;

    protected abstract void end(FileInfo.Metadata metadata) throws IOException;

    @Override
    public final void begin(long keptBytes) throws IOException {
        if (keptBytes != 0) throw new IllegalArgumentException("there is no partial file to keep");
        appendedBytes = 0;
        holeBytes = 0;
        start();
    }

    @Override
    public final void write(long position, ByteBuffer[] content) throws IOException {
        fillHoleUpTo(position);
        for (ByteBuffer part : content) {
            appendedBytes += part.remaining();
            append(part);
        }
    }

    @Override
    public final void finish(long size, FileInfo.Metadata metadata) throws IOException {
        fillHoleUpTo(size);
        end(metadata);
    }

    private void fillHoleUpTo(long position) throws IOException {
        if (position - appendedBytes > (MAX_HOLE_GIB << 30) - holeBytes) {
            throw new IOException("its holes are over " + MAX_HOLE_GIB
                    + " GiB, and would all be stored; pack it with tar --sparse, or exclude it");
        }
        while (appendedBytes < position) {
            cancellation.check();
            int bytes = (int) Math.min(ZEROS.capacity(), position - appendedBytes);
            appendedBytes += bytes;
            holeBytes += bytes;
            append(ZEROS.slice(0, bytes));
        }
    }
}
