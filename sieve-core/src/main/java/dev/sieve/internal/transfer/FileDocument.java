package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open file as a marker reads it. A long check or digest stops at its next read when it is cancelled. */
public final class FileDocument implements Document {
    static final String CHANGING = "it is being written to";

    private final OpenFile file;
    private final String name;
    private final Cancellation cancellation;

    /** Why what is read may mix two versions of the file, or null. Once it is set, it stays. */
    private @Nullable String doubt;

    private boolean explained;

    FileDocument(OpenFile file, String name, Cancellation cancellation) {
        this.file = file;
        this.name = name;
        this.cancellation = cancellation;
    }

    OpenFile file() {
        return file;
    }

    /** Keeps the rest of the file from going clear by its marks. */
    void distrust(String reason) {
        if (doubt == null) doubt = reason;
    }

    /** Returns this file's marks, with nothing public that may have been read or decided after the file changed. */
    public MarkedStream guard(Marker marker, MarkedStream marked, Consumer<String> notes) {
        return marker.clearsByContent() ? new OneVersionStream(marked, () -> isOneVersion(notes)) : marked;
    }

    /** A write sets the file's times before it changes a byte, so this look vouches for every read before it. */
    private boolean isOneVersion(Consumer<String> notes) {
        try {
            if (doubt == null && file.hasChanged()) distrust(CHANGING);
        } catch (IOException cannotTell) {
            distrust(CHANGING);
        }
        if (doubt != null && !explained) {
            explained = true;
            notes.accept(doubt + ", so the rest of it goes over TLS");
        }
        return doubt == null;
    }

    @Override
    public String name() {
        return name;
    }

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
