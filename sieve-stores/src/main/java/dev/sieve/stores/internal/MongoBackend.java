package dev.sieve.stores.internal;

import static com.mongodb.client.model.Filters.eq;
import static java.util.Objects.requireNonNull;

import com.mongodb.client.model.Updates;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * A GridFS bucket, which any number of servers and other tools may share. A folder is only the start of some names.
 * While the database cannot be reached, calls throw a {@link SieveException} of the kind STORAGE.
 */
public final class MongoBackend implements Backend {
    /** GridFS's usual size, which leaves room for a chunk's other fields in 256 KiB. */
    public static final int USUAL_CHUNK_BYTES = 255 * 1024;

    /** A document holds at most 16 MB. */
    private static final int MAX_CHUNK_BYTES = 8 << 20;

    /** So many of the longest names fit into one command. */
    private static final int MAX_COMMIT_FILES = 1000;

    private static final int FOLDER_MODE = 0700;

    final Bucket bucket;
    final Leases leases;

    /** A failed commit may have left a file on the primary alone, which must not pass for stored. */
    private final Bucket confirmed;

    private final int chunkBytes;

    /** Null in the backend itself, which lives long and so must remember neither answers nor failures. */
    private final @Nullable Request view;

    /** The state of one view. Files are opened long after they are listed, so each has its own look-ahead. */
    private record Request(
            String folder, Cancellation cancellation, Lookahead listed, Lookahead opened, GridWriter writer) {}

    /** A file that is there already, or a folder. Its commit has at most a time to set. */
    private record Existing(
            @Nullable BsonValue id, @Nullable Instant newTime) implements Upload {
        @Override
        public void finish(long size, FileInfo.Metadata metadata) {}
    }

    private MongoBackend(Bucket bucket, Bucket confirmed, Leases leases, int chunkBytes, @Nullable Request view) {
        this.bucket = bucket;
        this.confirmed = confirmed;
        this.leases = leases;
        this.chunkBytes = chunkBytes;
        this.view = view;
    }

    /**
     * Opens the default bucket of the URI's database, and fails now if that cannot be used. The URI may hold a password,
     * and no message shows it. Opening creates the indexes if {@code writable}, and otherwise changes nothing.
     */
    public static MongoBackend open(String uri, boolean writable) throws SieveException {
        return open(uri, writable, USUAL_CHUNK_BYTES);
    }

    /** The size of chunks, at most 8 MiB, applies to the files that are written. */
    public static MongoBackend open(String uri, boolean writable, int chunkBytes) throws SieveException {
        if (chunkBytes < 1 || chunkBytes > MAX_CHUNK_BYTES)
            throw new IllegalArgumentException("a chunk holds from 1 byte to 8 MiB");
        Bucket bucket = new Bucket(new Database(uri, writable));
        try {
            if (writable) bucket.ensureIndexes();
            else bucket.from("", 1);
        } catch (SieveException e) {
            bucket.database.close();
            throw e;
        }
        return new MongoBackend(bucket, writable ? bucket.durable() : bucket, new Leases(bucket), chunkBytes, null);
    }

    @Override
    public boolean can(Capability capability) {
        return capability == Capability.READ_BACK;
    }

    @Override
    public Backend within(String folder, Cancellation cancellation) {
        return new MongoBackend(bucket, confirmed, leases, chunkBytes, newRequest(fullName(folder), cancellation));
    }

    private Request newRequest(String folder, Cancellation cancellation) {
        return new Request(
                folder, cancellation, new Lookahead(confirmed), new Lookahead(bucket), new GridWriter(bucket, leases));
    }

    private Request request() {
        return view != null ? view : newRequest("", Cancellation.NEVER);
    }

    private String fullName(String name) {
        return view == null ? name : Names.join(view.folder, name);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws SieveException {
        // A client's own folder must exist before it has any file.
        if (name.isEmpty()) return folder(Instant.now());
        String full = fullName(name);
        if (!Bucket.admits(full)) return null;
        Lookahead files = request().listed;
        GridFile file = files.find(full);
        if (file != null) return file.info();
        GridFile inside = files.ceiling(full + "/");
        return inside != null && inside.name().startsWith(full + "/") ? folder(inside.modified()) : null;
    }

    private static FileInfo folder(Instant modified) {
        return FileInfo.of(FileInfo.Kind.FOLDER, 0, new FileInfo.Metadata(FOLDER_MODE, modified), "");
    }

    @Override
    public Listing list(String folder) {
        Request request = request();
        String prefix = fullName(folder).isEmpty() ? "" : fullName(folder) + "/";
        return new Listing() {
            private String from = prefix;

            @Override
            public @Nullable Child next() throws SieveException {
                request.cancellation.check();
                GridFile file = request.listed.ceiling(from);
                if (file == null || !file.name().startsWith(prefix)) return null;
                int slash = file.name().indexOf('/', prefix.length());
                String child = slash < 0 ? file.name() : file.name().substring(0, slash);
                from = slash < 0 ? Bucket.after(child) : Bucket.beyond(child);
                return new Child(Names.last(child), slash < 0 ? file.info() : folder(file.modified()), null);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public OpenFile open(String name) throws IOException {
        GridFile file = request().opened.find(fullName(name));
        if (file == null) throw new NoSuchFileException(name);
        return new GridReader(bucket, file);
    }

    @Override
    public void makeFolder(String name) {}

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        if (wanted.isFolder()) return new Existing(null, null);
        if (wanted.isLink()) throw new IOException("a database keeps no links");
        // A name that a disk could not hold could never be restored.
        if (Names.isTooLong(fullName(name))) throw new IOException("file name too long");
        if (!Bucket.admits(fullName(name))) throw new IOException("its name is not UTF-8; rename it");
        Request request = request();
        return new GridUpload(request.writer, fullName(name), chunkBytes, request.cancellation);
    }

    /** The file is durable already, since {@link #stat} sees only what a majority has. */
    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) {
        return new Existing(idOf(found), found.modified().equals(metadata.modified()) ? null : metadata.modified());
    }

    private static BsonValue idOf(FileInfo file) {
        return ((GridFile.Identity) requireNonNull(file.identity())).id();
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws SieveException {
        List<Committed> results = new ArrayList<>();
        try {
            for (int from = 0; from < uploads.size(); from += MAX_COMMIT_FILES) {
                commitSome(uploads.subList(from, Math.min(uploads.size(), from + MAX_COMMIT_FILES)), onExists, results);
            }
            return results;
        } finally {
            uploads.forEach(upload -> upload.abandon(false));
            forgetAnswers();
        }
    }

    private void commitSome(List<Upload> uploads, OnExists onExists, List<Committed> results) throws SieveException {
        List<GridUpload> fresh = new ArrayList<>();
        for (Upload upload : uploads) {
            if (upload instanceof GridUpload file) fresh.add(file);
            else setTime((Existing) upload);
        }
        for (GridWriter writer :
                fresh.stream().map(file -> file.writer).distinct().toList()) writer.flush();
        List<GridFile> files = fresh.stream().map(GridUpload::take).toList();
        List<BsonValue> refused = files.isEmpty() ? List.of() : request().writer.publish(files, onExists);
        int next = 0;
        for (Upload upload : uploads) {
            boolean keptOld = upload instanceof GridUpload
                    && refused.contains(files.get(next++).id());
            results.add(keptOld ? Committed.KEPT_OLD : Committed.PLACED);
        }
    }

    private void setTime(Existing file) throws SieveException {
        if (file.newTime == null) return;
        Bson update = Updates.set(GridFile.METADATA, GridFile.metadata(file.newTime));
        bucket.database.run(() -> bucket.files.updateOne(eq(file.id), update));
    }

    /** The name's older files go too, or the newest of them would take its place. */
    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        if (expected.isFolder()) return;
        List<GridFile> revisions = bucket.revisions(List.of(fullName(name))).get(fullName(name));
        if (revisions == null) throw new NoSuchFileException(name);
        if (!revisions.get(0).info().isSameState(expected)) throw new IOException("it has changed");
        leases.delete(revisions.stream().map(GridFile::id).toList());
        forgetAnswers();
    }

    /** Other servers write too, so an answer counts only until the view's next commit. */
    private void forgetAnswers() {
        if (view == null) return;
        view.listed.forget();
        view.opened.forget();
    }

    /** Nothing here can be resumed, so it waits only until no server can still be writing. */
    @Override
    public void sweep(String folder, int depth, Duration keepPartial) {
        try {
            leases.sweep(Leases.TERM);
        } catch (SieveException e) {
            // The next sweep, of any server, will find the same leases.
        }
    }

    @Override
    public void close() {
        if (view != null) return;
        leases.close();
        bucket.database.close();
    }
}
