package dev.sieve.internal.transfer;

import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DisarmedLinks;
import dev.sieve.internal.store.FileClock;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Identities;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import java.io.IOException;

/** A file, folder or link that a walk has found. */
public final class SourceItem {
    private static final String IN_FUTURE = "its times lie in the future and may hide a change";

    final Backend backend;
    final String path;
    final FileInfo found;
    final Origin origin;
    private final Entry entry;
    private volatile int pinnedMode = -1;

    /** Takes its name in the backend and its name in the transfer. */
    SourceItem(Origin origin, String path, String name, FileInfo info) {
        this.origin = origin;
        this.path = path;
        backend = origin.backend();
        found = info;
        entry = new Entry(
                Entry.Kind.valueOf(info.kind().name()),
                name,
                Math.max(0, info.size()),
                attributesOf(info),
                DisarmedLinks.original(info.target()));
    }

    /** Notes that extras were offered, with the mode that goes with them. They must not go to another file's content. */
    void pin(int mode) {
        pinnedMode = mode;
    }

    /** Returns the attributes to store an open file with. A server's record may know a truer mode than the disk. */
    Attributes attributesOfOpen(FileInfo opened) {
        boolean same =
                pinnedMode >= 0 && opened.metadata().mode() == found.metadata().mode();
        return same ? new Attributes(pinnedMode, opened.modified()) : attributesOf(opened);
    }

    private void checkOwner(FileInfo opened) throws IOException {
        FileInfo.Unix before = found.unix();
        FileInfo.Unix now = opened.unix();
        if (pinnedMode < 0 || before == null || now == null) return;
        int otherBits = (found.metadata().mode() ^ opened.metadata().mode()) & Extras.SPECIAL_BITS;
        if (before.user() != now.user() || before.group() != now.group() || otherBits != 0)
            throw new IOException("its owner or special bits changed after it was offered; send it again");
    }

    private static Attributes attributesOf(FileInfo info) {
        return new Attributes(info.metadata().mode(), info.modified());
    }

    public Entry entry() {
        return entry;
    }

    /** Returns what tells a receiver on this machine that it is about to store onto the source. */
    Entry.Identity identity(long probe) {
        return new Entry.Identity(Identities.of(found), origin.walked() ? Identities.of(origin.info()) : 0, probe);
    }

    /**
     * Opens the content as it is now, which may no longer be what the entry says.
     *
     * @param exact whether every later write must show in its times, which may take waiting for their clock to tick
     */
    public FileDocument open(Cancellation cancellation, boolean exact) throws IOException {
        OpenFile file = openChecked();
        FileInfo first = file.info();
        if (first.kind() == FileInfo.Kind.STREAM) return streamDocument(file, cancellation, exact);
        boolean changing = first.isSameFile(found) && !first.isSameState(found);
        boolean future = FileClock.isInFuture(first);
        if (exact && file.wasJustWritten() && !future) {
            file.close();
            FileClock.awaitTick(first);
            file = openChecked();
            changing |= !file.info().isSameState(first);
        }
        FileDocument content = document(file, cancellation);
        if (future && file.wasJustWritten()) content.distrust(IN_FUTURE);
        if (changing || file.wasJustWritten()) content.distrust(FileDocument.CHANGING);
        return content;
    }

    /** A stream cannot be opened again, but nothing has been read from it yet. */
    private FileDocument streamDocument(OpenFile stream, Cancellation cancellation, boolean exact) throws IOException {
        FileDocument content = document(stream, cancellation);
        FileInfo file = stream.redirectedFrom();
        if (file == null || !exact) return content;
        if (FileClock.isInFuture(file)) content.distrust(IN_FUTURE);
        else FileClock.awaitTick(file);
        return content;
    }

    private FileDocument document(OpenFile file, Cancellation cancellation) {
        return new FileDocument(file, Names.last(entry.name()), cancellation);
    }

    private OpenFile openChecked() throws IOException {
        OpenFile file;
        try {
            file = backend.open(path);
        } catch (IOException e) {
            throw origin.explain(path, e);
        }
        try {
            origin.checkSettled(entry.name(), file.info());
            checkOwner(file.info());
            if (file.endsAtItsSize() || file.hasChanged()) return file;
            throw new IOException(
                    "its reported size does not match its content, as with files in /proc; " + Source.PIPE_IT);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /**
     * Says whether the file has certainly not been written to since it was opened.
     *
     * @throws DocumentChangedException if it has been replaced or shortened
     */
    boolean isUntouched(OpenFile file) throws IOException {
        if (entry.kind() == Entry.Kind.STREAM) return true;
        FileInfo now = backend.stat(path);
        if (now == null) throw new IOException("it vanished while it was read");
        if (!now.isSameFile(file.info()) || now.size() < file.size()) throw new DocumentChangedException();
        return !file.wasJustWritten() && now.isSameState(file.info());
    }

    /** Deletes it, unless it has changed since it was found: its writer may not have finished. */
    void remove() throws IOException {
        backend.remove(path, found);
    }
}
