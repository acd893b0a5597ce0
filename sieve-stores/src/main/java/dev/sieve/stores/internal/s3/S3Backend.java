package dev.sieve.stores.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.Part;

/**
 * The objects under a prefix of a bucket, each under its file's own name. A folder is only the start of some keys. While
 * the store cannot be used, calls throw a {@link SieveException} of the kind STORAGE.
 */
public final class S3Backend implements Backend {
    /** Why {@link OnExists#VERSION} is refused. */
    public static final String NO_VERSIONS = "S3 cannot rename an old file; turn on the bucket's versioning instead";

    private static final Pattern LOCATION = Pattern.compile("(?s)s3://([a-zA-Z0-9][\\w.-]{1,254})(?:/+(.*))?");
    private static final int MAX_KEY_BYTES = 1024;

    /** Another server's upload is left alone for this long after its last part, whatever the operator says. */
    private static final Duration SHORTEST_KEEP = Duration.ofSeconds(3);

    private final S3Bucket bucket;
    private final String root;
    private final Cancellation cancellation;

    /** Null in the backend itself, which lives long and so must remember no answers. */
    private final @Nullable KeyIndex index;

    /** The last folder that was found to have no file in its way. */
    private volatile String usableFolder = "";

    /** A file that is there already, or a folder. Its commit has at most metadata to set. */
    private record Existing(String key, @Nullable FileInfo found, FileInfo.Metadata metadata) implements Upload {
        @Override
        public void finish(long size, FileInfo.Metadata unused) {}
    }

    private S3Backend(S3Bucket bucket, String root, Cancellation cancellation, @Nullable KeyIndex index) {
        this.bucket = bucket;
        this.root = root;
        this.cancellation = cancellation;
        this.index = index;
    }

    /** Opens {@code s3://BUCKET/PREFIX} with the usual AWS variables, and fails now if it cannot be listed. */
    public static S3Backend open(String location, Map<String, String> environment) throws SieveException {
        Matcher parts = LOCATION.matcher(location);
        if (!parts.matches())
            throw S3Bucket.usage("that is not a bucket's name; write s3://BUCKET/PREFIX, without keys");
        String root = Names.normalise(parts.group(2) == null ? "" : parts.group(2));
        if (keyFault(root) != null) throw S3Bucket.usage("the bucket's prefix cannot be used: " + keyFault(root));
        S3Bucket bucket = new S3Bucket(parts.group(1), environment);
        try {
            bucket.page(root.isEmpty() ? "" : root + "/", null, 1);
        } catch (IOException e) {
            bucket.close();
            throw e instanceof SieveException known ? known : bucket.unusable(e);
        }
        return new S3Backend(bucket, root, Cancellation.NEVER, null);
    }

    private static @Nullable String keyFault(String key) {
        if (!UTF_8.newEncoder().canEncode(key)) return "its name is not UTF-8; rename it";
        return key.getBytes(UTF_8).length > MAX_KEY_BYTES ? "its key is over S3's 1,024 bytes; shorten it" : null;
    }

    @Override
    public boolean can(Capability capability) {
        return capability == Capability.READ_BACK;
    }

    @Override
    public Backend within(String folder, Cancellation viewCancellation) {
        return new S3Backend(bucket, Names.join(root, folder), viewCancellation, new KeyIndex(bucket));
    }

    private KeyIndex index() {
        return index != null ? index : new KeyIndex(bucket);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        if (name.isEmpty()) return KeyIndex.folder();
        cancellation.check();
        String key = Names.join(root, name);
        return keyFault(key) == null ? index().find(key) : null;
    }

    @Override
    public Listing list(String folder) {
        return new S3Listing(bucket, Names.join(root, folder), cancellation);
    }

    @Override
    public OpenFile open(String name) throws IOException {
        return new S3Reader(bucket, Names.join(root, name), stat(name));
    }

    /** S3 would take an object below another, but no disk could restore the two. */
    @Override
    public void makeFolder(String name) throws IOException {
        String known = usableFolder;
        for (String above = name; !above.isEmpty(); above = Names.parent(above)) {
            if (above.equals(known) || Names.isBelow(above, known)) break;
            FileInfo found = stat(above);
            if (found != null && found.isFile()) throw new IOException("a file has its folder's name; move that file");
        }
        if (index != null) usableFolder = name;
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        String key = Names.join(root, name);
        if (wanted.isLink()) throw new IOException("S3 keeps no links");
        if (wanted.isFolder()) return new Existing(key, null, wanted.metadata());
        String fault = Names.isTooLong(name) ? "file name too long" : keyFault(key);
        if (fault != null) throw new IOException(fault);
        if (wanted.size() > S3Upload.MAX_PARTS * S3Upload.MAX_PART_BYTES)
            throw new IOException("it is over the 48.8 TiB that S3 allows; split it");
        makeFolder(Names.parent(name));
        return new S3Upload(bucket, key, wanted, cancellation);
    }

    @Override
    public Upload adopt(String name, FileInfo found, FileInfo.Metadata metadata) {
        return new Existing(Names.join(root, name), found, metadata);
    }

    @Override
    public List<Committed> commit(List<Upload> uploads, OnExists onExists) throws IOException {
        List<Committed> results = new ArrayList<>();
        // No task throws, so every one has ended before its upload is abandoned.
        try (OrderedWork<Committed> work = new OrderedWork<>(bucket.workers, Math.max(1, uploads.size()))) {
            List<SieveException> fatal = new CopyOnWriteArrayList<>();
            for (Upload upload : uploads) work.submit(() -> commit(upload, onExists, fatal), () -> {});
            while (!work.isEmpty()) results.add(work.take());
            if (!fatal.isEmpty()) throw fatal.get(0);
            return results;
        } finally {
            uploads.forEach(upload -> upload.abandon(false));
            for (Upload upload : uploads) {
                if (upload instanceof S3Upload file) index().changed(file.key);
                else if (upload instanceof Existing file && needsCopy(file)) index().changed(file.key);
            }
        }
    }

    private Committed commit(Upload upload, OnExists onExists, List<SieveException> fatal) {
        try {
            if (!fatal.isEmpty()) return Committed.failed(fatal.get(0));
            if (upload instanceof Existing file) return needsCopy(file) ? setMetadata(file) : Committed.PLACED;
            if (onExists == OnExists.VERSION) throw new IOException(NO_VERSIONS);
            return ((S3Upload) upload).publish(onExists == OnExists.KEEP);
        } catch (IOException e) {
            if (e instanceof SieveException lost) fatal.add(lost);
            return Committed.failed(e);
        }
    }

    private static boolean needsCopy(Existing file) {
        return file.found != null && !ObjectMetadata.of(file.found.metadata()).equals(ObjectMetadata.of(file.metadata));
    }

    /** Only a copy changes metadata. S3 refuses one of over 5 GiB, and the file is then sent again. */
    private Committed setMetadata(Existing file) throws IOException {
        String tag = (String) requireNonNull(file.found).identity();
        bucket.call(s3 -> s3.copyObject(it -> it.sourceBucket(bucket.name)
                .sourceKey(file.key)
                .copySourceIfMatch(tag)
                .destinationBucket(bucket.name)
                .destinationKey(file.key)
                .contentType(Spool.CONTENT_TYPE)
                .metadataDirective(MetadataDirective.REPLACE)
                .metadata(ObjectMetadata.of(file.metadata))));
        return Committed.PLACED;
    }

    /** Removing a folder removes only the marker that another tool may have left for it. */
    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        String key = Names.join(root, name);
        if (expected.isFolder()) {
            try (Listing rest = list(name)) {
                if (rest.next() != null) throw new DirectoryNotEmptyException(name);
            }
        } else {
            FileInfo found = bucket.head(key);
            if (found == null) throw new NoSuchFileException(name);
            if (!found.isSameState(expected)) throw new IOException("it has changed");
        }
        bucket.call(s3 -> s3.deleteObject(it -> it.bucket(bucket.name).key(expected.isFolder() ? key + "/" : key)));
        index().changed(key);
    }

    /** Aborts the multipart uploads that have had no new part for this long, since S3 charges for them. */
    @Override
    public void sweep(String folder, int depth, Duration keepPartial) {
        String prefix = Names.join(root, folder).isEmpty() ? "" : Names.join(root, folder) + "/";
        Instant limit = Instant.now().minus(keepPartial.compareTo(SHORTEST_KEEP) < 0 ? SHORTEST_KEEP : keepPartial);
        try {
            bucket.call(s3 -> {
                s3.listMultipartUploadsPaginator(it -> it.bucket(bucket.name).prefix(prefix)).uploads().stream()
                        .filter(upload -> !bucket.liveUploads.contains(upload.uploadId()) && isIdle(s3, upload, limit))
                        .forEach(upload -> s3.abortMultipartUpload(
                                it -> it.bucket(bucket.name).key(upload.key()).uploadId(upload.uploadId())));
                return true;
            });
        } catch (IOException e) {
            // What is left waits for the next sweep.
        }
    }

    /** Some stores do not say when an upload began, and then only a part can show its age. */
    private boolean isIdle(S3Client s3, MultipartUpload upload, Instant limit) {
        if (upload.initiated() != null && upload.initiated().isAfter(limit)) return false;
        return s3
                .listPartsPaginator(
                        it -> it.bucket(bucket.name).key(upload.key()).uploadId(upload.uploadId()))
                .parts()
                .stream()
                .map(Part::lastModified)
                .max(Instant::compareTo)
                .map(limit::isAfter)
                .orElse(upload.initiated() != null);
    }

    @Override
    public void close() {
        if (index == null) bucket.close();
    }
}
