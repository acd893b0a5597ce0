package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file as a marker reads it. A long check or digest stops at its next read when it is cancelled. */
record FileDocument(OpenFile file, String name, Cancellation cancellation) implements Document {
    @Override
    public long size() {
        return file.size();
    }

    @Override
    public void read(long position, ByteBuffer into) throws IOException {
        cancellation.check();
        try {
            file.readFully(position, into);
        } catch (EOFException shortened) {
            throw new DocumentChangedException();
        }
    }

    @Override
    public long nextData(long position) {
        return file.nextData(position);
    }

    @Override
    public long nextHole(long position) {
        return file.nextHole(position);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
