package dev.sieve.vault.internal.store;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.folder.Depot;
import dev.sieve.internal.folder.Destination;
import dev.sieve.internal.folder.Placement;
import dev.sieve.internal.folder.Seal;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.ForbiddenNameException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stores one request's files in GridFS, where a folder is only the start of some names. */
final class GridInbox implements Depot.Inbox {
    private static final Verdict LINK = new Verdict(FileResult.Outcome.PASSED_OVER, "a database keeps no links");
    private static final Verdict EMPTY =
            new Verdict(FileResult.Outcome.PASSED_OVER, "a database keeps no empty folders");

    private final GridVault vault;
    private final Bucket bucket;
    private final Lookahead stored;
    private final GridWriter writer;
    private final String home;
    private final Destination destination;
    private final boolean dryRun;
    private final OnExists rule;
    private final @Nullable Seal seal;

    /** The last entry, if it was a folder. What is in a folder is offered straight after it. */
    private @Nullable OfferedFolder lastFolder;

    GridInbox(GridVault vault, String home, Request.Put request, OnExists rule, @Nullable Seal seal)
            throws SieveException {
        this.vault = vault;
        this.home = home;
        this.rule = rule;
        this.seal = seal;
        bucket = vault.bucket;
        // A commit that failed may have left a file on the primary alone, which must not pass for stored.
        stored = new Lookahead(bucket.durable());
        writer = new GridWriter(bucket, vault.leases, rule);
        destination = new Destination(request, seal);
        dryRun = request.dryRun();
    }

    @Override
    public Admission admit(Entry entry) throws IOException {
        String name = Names.join(home, destination.admit(entry, folder -> bucket.isFolder(Names.join(home, folder))));
        if (lastFolder != null && name.startsWith(lastFolder.name + "/")) lastFolder.empty = false;
        lastFolder = null;
        if (entry.hasContent()) return admitFile(entry, name);
        if (entry.kind() == Entry.Kind.LINK) return new Settled(LINK);
        if (dryRun || entry.name().isEmpty()) return new Settled(Verdict.UNCHANGED);
        lastFolder = new OfferedFolder(name);
        return lastFolder;
    }

    private Admission admitFile(Entry entry, String name) throws IOException {
        // What a folder could not hold could never be restored.
        if (Names.isTooLong(name)) throw new IOException("file name too long");
        if (!Bucket.admits(name)) throw new IOException("its name is not UTF-8; rename it");
        GridFile existing = stored.find(name);
        if (existing != null && isSame(entry, existing)) return new Settled(Verdict.UNCHANGED);
        if (existing != null && rule == OnExists.KEEP) return new Settled(Placement.KEPT);
        if (dryRun) return new Settled(Verdict.STORED);
        GridUpload upload = new GridUpload(writer, name, vault.chunkBytes);
        return seal == null ? upload : seal.around(upload);
    }

    private boolean isSame(Entry entry, GridFile existing) throws IOException {
        return seal != null
                && entry.kind() == Entry.Kind.FILE
                && existing.modified().equals(entry.attributes().modified())
                && seal.holds(entry, existing.length(), () -> new GridItem(bucket, existing));
    }

    @Override
    public String reportedName(Entry entry) {
        return destination.reportedName(entry);
    }

    @Override
    public String placeOf(String reportedName) {
        return destination.placeOf(reportedName);
    }

    @Override
    public void sync() throws SieveException {
        stored.forget();
        writer.commit();
    }

    @Override
    public Verdict explain(IOException failure) {
        String cause = Causes.of(failure);
        if (failure instanceof ForbiddenNameException) return new Verdict(FileResult.Outcome.FORBIDDEN, cause);
        return new Verdict(FileResult.Outcome.UNSTORABLE, "the receiver cannot store it: " + cause);
    }

    /** Its verdict waits until the next entry has shown whether it is empty. */
    private static final class OfferedFolder implements Incoming {
        final String name;
        boolean empty = true;

        OfferedFolder(String name) {
            this.name = name;
        }

        @Override
        public void end(long size, Attributes attributes) {}

        @Override
        public Verdict publish() {
            return empty ? EMPTY : Verdict.UNCHANGED;
        }
    }
}
