package dev.sieve.internal.folder;

import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A symbolic link, stored as the text that it is. */
record IncomingLink(FolderStore store, Entry entry, Path target) implements Store.Incoming {
    @Override
    public void end(long size, Attributes attributes) {}

    @Override
    public Verdict publish() throws IOException {
        Path scratch = TempFiles.claimScratch(target);
        try {
            Files.createSymbolicLink(scratch, RawPaths.of(entry.target()));
            Stat.setModified(scratch, entry.attributes().modified());
            return store.publish(scratch, target);
        } catch (IOException e) {
            TempFiles.deleteQuietly(scratch);
            throw e;
        } finally {
            TempFiles.release(scratch);
        }
    }
}
