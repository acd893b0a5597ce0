package dev.sieve.internal.folder;

import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file, folder or link that a walk has found. */
final class DiskItem implements Source.Item {
    private final Path path;
    private final Entry entry;
    private Stat lastSeen;

    DiskItem(Path path, String name, Stat stat) throws IOException {
        this.path = path;
        lastSeen = stat;
        if (stat.isRegular()) {
            entry = new Entry(Entry.Kind.FILE, name, stat.size(), stat.attributes(), "");
        } else if (stat.isLink()) {
            entry = new Entry(Entry.Kind.LINK, name, 0, stat.attributes(), RawPaths.text(Files.readSymbolicLink(path)));
        } else {
            entry = new Entry(Entry.Kind.FOLDER, name, 0, stat.attributes(), "");
        }
    }

    @Override
    public Entry entry() {
        return entry;
    }

    @Override
    public Source.OpenFile open() throws IOException {
        DiskFile file = new DiskFile(path);
        lastSeen = file.stat();
        return file;
    }

    @Override
    public void remove() throws IOException {
        if (!Stat.of(path).isSameState(lastSeen)) throw new IOException("it has changed since it was read");
        Files.delete(path);
    }
}
