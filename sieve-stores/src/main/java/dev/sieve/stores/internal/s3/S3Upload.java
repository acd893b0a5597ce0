package dev.sieve.stores.internal.s3;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.SequentialUpload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** A file on its way into S3, where it shows only at its commit: a small one by one request, a large one in parts. */
final class S3Upload extends SequentialUpload {
    // S3's own limits.
    static final int MAX_PARTS = 10_000;
    static final long MAX_PART_BYTES = 5L << 30;

    private static final long FIRST_PART_BYTES = 8 << 20;
    private static final int PARTS_PER_DOUBLING = 1000;
    private static final int PARTS_AT_ONCE = 4;

    /** A socket's writes have no time limit, so a request gets the time that this many bytes a second would need. */
    private static final int SLOWEST_RATE = 16 * 1024;

    /** Bounds the small files that wait for their commits in this process. Beyond it, a file goes up as one part. */
    private static final Semaphore WAITING_ROOM = new Semaphore(32 << 20);

    final String key;

    private final S3Bucket bucket;
    private final long expectedBytes;
    private final Deque<Future<CompletedPart>> underWay = new ArrayDeque<>();
    private final List<CompletedPart> parts = new ArrayList<>();
    private FileInfo.Metadata metadata;
    private Spool spool = new Spool();
    private @Nullable String uploadId;
    private int waitingCost;

    S3Upload(S3Bucket bucket, String key, FileInfo wanted, Cancellation cancellation) {
        super(cancellation);
        this.bucket = bucket;
        this.key = key;
        expectedBytes = wanted.size();
        metadata = wanted.metadata();
    }

    /** Parts grow as they go, so that a stream of unknown length can reach 7.8 TiB. They count from 0 here. */
    static long partBytes(int part, long expectedBytes) {
        return Math.max(FIRST_PART_BYTES << (part / PARTS_PER_DOUBLING), (expectedBytes + MAX_PARTS - 1) / MAX_PARTS);
    }

    @Override
    protected void start() {
        abandon(false);
    }

    @Override
    protected void append(ByteBuffer content) throws IOException {
        while (content.hasRemaining()) {
            long room = partBytes(parts.size() + underWay.size(), expectedBytes) - spool.size();
            if (room == 0) sendPart();
            int bytes = (int) Math.min(room, content.remaining());
            spool.append(content.slice(content.position(), bytes));
            content.position(content.position() + bytes);
        }
    }

    @Override
    protected void end(FileInfo.Metadata last) throws IOException {
        // Parts fix the metadata at their start. A stale time only makes the next run send the file again.
        if (uploadId != null && last.mode() != metadata.mode())
            throw new IOException("its mode changed while it was sent; send it again");
        metadata = last;
        if (uploadId == null && WAITING_ROOM.tryAcquire(spool.cost())) waitingCost = spool.cost();
        else sendPart();
        while (!underWay.isEmpty()) parts.add(Workers.await(underWay.remove()));
    }

    private void sendPart() throws IOException {
        int number = parts.size() + underWay.size() + 1;
        if (number > MAX_PARTS) throw new IOException("it needs more than the 10,000 parts that S3 allows; split it");
        if (underWay.size() == PARTS_AT_ONCE) parts.add(Workers.await(underWay.remove()));
        String id = uploadId != null ? uploadId : startParts();
        Spool part = spool;
        spool = new Spool();
        underWay.add(bucket.workers.submit(() -> {
            try (part) {
                String md5 = part.md5();
                String tag = bucket.call(s3 -> s3.uploadPart(
                                it -> it.bucket(bucket.name)
                                        .key(key)
                                        .uploadId(id)
                                        .partNumber(number)
                                        .contentMD5(md5)
                                        .overrideConfiguration(config -> config.apiCallAttemptTimeout(timeFor(part))),
                                part.body()))
                        .eTag();
                return CompletedPart.builder().partNumber(number).eTag(tag).build();
            }
        }));
    }

    private String startParts() throws IOException {
        String id = bucket.call(s3 -> s3.createMultipartUpload(it -> it.bucket(bucket.name)
                        .key(key)
                        .contentType(Spool.CONTENT_TYPE)
                        .metadata(ObjectMetadata.of(metadata))))
                .uploadId();
        bucket.liveUploads.add(id);
        uploadId = id;
        return id;
    }

    private static Duration timeFor(Spool body) {
        return Duration.ofMinutes(1).plusSeconds(body.size() / SLOWEST_RATE);
    }

    /** Returns once S3 has acknowledged the whole object. */
    Backend.Committed publish(boolean keepOld) throws IOException {
        String id = uploadId;
        String onlyIfAbsent = keepOld ? "*" : null;
        String md5 = spool.md5();
        Object answer = bucket.callUnless(
                S3Bucket.PRECONDITION_FAILED,
                s3 -> id == null
                        ? s3.putObject(
                                it -> it.bucket(bucket.name)
                                        .key(key)
                                        .ifNoneMatch(onlyIfAbsent)
                                        .contentMD5(md5)
                                        .metadata(ObjectMetadata.of(metadata))
                                        .overrideConfiguration(config -> config.apiCallAttemptTimeout(timeFor(spool))),
                                spool.body())
                        : s3.completeMultipartUpload(it -> it.bucket(bucket.name)
                                .key(key)
                                .uploadId(id)
                                .ifNoneMatch(onlyIfAbsent)
                                .multipartUpload(upload -> upload.parts(parts))));
        if (answer == null) return Backend.Committed.KEPT_OLD;
        if (id != null) bucket.liveUploads.remove(id);
        uploadId = null;
        return Backend.Committed.PLACED;
    }

    @Override
    public void abandon(boolean keepPartial) {
        spool.close();
        spool = new Spool();
        WAITING_ROOM.release(waitingCost);
        waitingCost = 0;
        parts.clear();
        String id = uploadId;
        uploadId = null;
        if (id == null) return;
        try {
            // A part that is still on its way could outlive the abort.
            while (!underWay.isEmpty()) awaitQuietly(underWay.remove());
            bucket.call(s3 -> s3.abortMultipartUpload(
                    it -> it.bucket(bucket.name).key(key).uploadId(id)));
        } catch (IOException e) {
            // A sweep will find it.
        } finally {
            bucket.liveUploads.remove(id);
        }
    }

    private static void awaitQuietly(Future<CompletedPart> part) {
        try {
            Workers.await(part);
        } catch (IOException e) {
            // The part is not wanted any more.
        }
    }
}
