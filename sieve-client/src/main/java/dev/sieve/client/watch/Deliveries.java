package dev.sieve.client.watch;

import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What has been delivered, in memory and perhaps in a file. Safe for any thread. */
final class Deliveries implements AutoCloseable {
    private interface FileWork {
        void run(StateFile file) throws IOException;
    }

    private final DeliveryTable table;
    private final @Nullable StateFile file;
    private final Consumer<String> notes;

    Deliveries(DeliveryTable table, @Nullable StateFile file, Consumer<String> notes) {
        this.table = table;
        this.file = file;
        this.notes = notes;
    }

    synchronized long stateOf(String name) {
        return table.stateOf(Hashes.of(name));
    }

    synchronized boolean hasGaps() {
        return table.hasGaps();
    }

    synchronized void add(String name, long state) {
        long key = Hashes.of(name);
        if (table.put(key, state)) {
            withFile(open -> open.append(key, state));
        } else {
            notes.accept("there are more than " + table.size() + " files, and the rest are compared with the"
                    + " server's at every rescan; move old files away, or split the folder between watchers");
        }
    }

    synchronized void endScan() {
        table.endScan();
    }

    synchronized void save() {
        withFile(StateFile::compact);
        withFile(StateFile::sync);
    }

    @Override
    public synchronized void close() {
        withFile(StateFile::close);
    }

    /** Sending matters more than its record, so a full disk here stops nothing. */
    private void withFile(FileWork work) {
        try {
            if (file != null) work.run(file);
        } catch (IOException e) {
            notes.accept("cannot write the state file: " + Causes.of(e) + "; after a restart, files may be sent again");
        }
    }
}
