package dev.sieve.internal.folder;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Writes one file to a stream, such as standard output. Each byte is authentic, but the end may never come. */
public final class StreamStore implements Store {
    private static final int ZERO_BYTES = 64 * 1024;

    private final WritableByteChannel out;
    private boolean taken;
    private long written;

    public StreamStore(WritableByteChannel out) {
        this.out = out;
    }

    @Override
    public Admission admit(Entry entry) throws SieveException {
        if (taken || !entry.hasContent()) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "only one regular file can go to standard output; name a local folder");
        }
        taken = true;
        return new Incoming() {
            @Override
            public void begin(long keptBytes) throws IOException {
                if (written > 0) throw new IOException("it changed while it was read; the output is incomplete");
            }

            @Override
            public void write(long position, ByteBuffer[] content) throws IOException {
                fillHoleUpTo(position);
                for (ByteBuffer part : content) append(part);
            }

            @Override
            public void end(long size, Attributes attributes) throws IOException {
                fillHoleUpTo(size);
            }

            @Override
            public Verdict publish() {
                return Verdict.STORED;
            }
        };
    }

    private void fillHoleUpTo(long position) throws IOException {
        while (written < position) append(ByteBuffer.allocate((int) Math.min(ZERO_BYTES, position - written)));
    }

    private void append(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) written += out.write(bytes);
    }
}
