package dev.sieve.vault.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.folder.FolderStore;
import dev.sieve.internal.folder.Root;
import dev.sieve.internal.folder.Seal;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A GridFS bucket, which any number of servers and other tools may share. */
final class GridVault implements VaultStore {
    /** A document holds at most 16 MB. */
    private static final int MAX_CHUNK_BYTES = 8 << 20;

    final Bucket bucket;
    final Leases leases;
    final int chunkBytes;

    private GridVault(Bucket bucket, int chunkBytes) {
        this.bucket = bucket;
        this.chunkBytes = chunkBytes;
        leases = new Leases(bucket);
    }

    /** Fails now, and not at the first request, if the database cannot be used. */
    static GridVault open(String uri, Access access, int chunkBytes) throws SieveException {
        if (chunkBytes < 1 || chunkBytes > MAX_CHUNK_BYTES)
            throw new IllegalArgumentException("a chunk holds from 1 byte to 8 MiB");
        Bucket bucket = new Bucket(new Database(uri, access));
        try {
            if (access == Access.WRITE) bucket.ensureIndexes();
            else bucket.from("", 1);
        } catch (SieveException e) {
            bucket.database.close();
            throw e;
        }
        return new GridVault(bucket, chunkBytes);
    }

    @Override
    public @Nullable Item open(String name) throws SieveException {
        GridFile file = Bucket.admits(name) ? bucket.find(name) : null;
        return file == null ? null : new GridItem(bucket, file);
    }

    @Override
    public List<Listed> list(String after, int limit) throws SieveException {
        List<Listed> listed = new ArrayList<>();
        for (GridFile file : bucket.from(Bucket.after(after), limit)) {
            listed.add(new Listed(file.name(), file.length(), file.modified()));
        }
        return listed;
    }

    @Override
    public Inbox receive(String home, Request.Put request, FolderStore.Rules rules, @Nullable Seal seal)
            throws SieveException {
        return new GridInbox(this, home, request, rules.onExists(), seal);
    }

    @Override
    public Source send(String home, List<Root> roots, Excludes excludes, boolean recursive, Link link) {
        return new GridSource(bucket, home, roots, excludes, recursive, link);
    }

    /** Nothing here can be resumed, so it waits only until no server can still be writing. */
    @Override
    public void sweep(Duration keepPartial) {
        try {
            leases.sweep(Leases.TERM);
        } catch (SieveException e) {
            // The next sweep, of any server, will find the same leases.
        }
    }

    @Override
    public void close() {
        leases.close();
        bucket.database.close();
    }
}
