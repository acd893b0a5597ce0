package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** A file, folder or link that a walk has found. */
public final class SourceItem {
    private final Backend backend;
    private final String path;
    private final Entry entry;
    private FileInfo lastSeen;

    /** Takes its name in the backend and its name in the transfer. */
    SourceItem(Backend backend, String path, String name, FileInfo info) {
        this.backend = backend;
        this.path = path;
        lastSeen = info;
        entry = new Entry(
                Entry.Kind.valueOf(info.kind().name()),
                name,
                Math.max(0, info.size()),
                attributesOf(info),
                info.target());
    }

    static Attributes attributesOf(FileInfo info) {
        return new Attributes(info.metadata().mode(), info.modified());
    }

    public Entry entry() {
        return entry;
    }

    /** Opens the content as it is now, which may no longer be what the entry says. */
    public FileDocument open(Cancellation cancellation) throws IOException {
        OpenFile file = backend.open(path);
        lastSeen = file.info();
        return new FileDocument(file, Names.last(entry.name()), cancellation);
    }

    /**
     * Says whether the file has certainly not been written to since it was opened.
     *
     * @throws DocumentChangedException if it has been replaced or shortened
     */
    boolean isUntouched(OpenFile file) throws IOException {
        if (entry.kind() == Entry.Kind.STREAM) return true;
        FileInfo now = backend.stat(path);
        if (now == null) throw new NoSuchFileException(null);
        if (!now.isSameFile(file.info()) || now.size() < file.size()) throw new DocumentChangedException();
        return !file.wasJustWritten() && now.isSameState(file.info());
    }

    /** Deletes it, unless it has changed since it was last opened or, if it never was, since it was found. */
    void remove() throws IOException {
        backend.remove(path, lastSeen);
    }
}
