package dev.sieve.stores.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.BackendContract;
import dev.sieve.OnExists;
import dev.sieve.SeaweedFs;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

class S3BackendTest extends BackendContract {
    private static final int TWO_PARTS = (8 << 20) + 1;

    private final SeaweedFs server = SeaweedFs.shared();
    private final String place = server.newPlace();
    private final String prefix = place.substring(place.indexOf('/') + 1) + "/";
    private final S3Bucket bucket = new S3Bucket(SeaweedFs.BUCKET, server.environment());

    S3BackendTest() throws Exception {}

    @Override
    protected Backend connect() throws SieveException {
        return S3Backend.open("s3://" + place, server.environment());
    }

    @Override
    protected long heldBytes() throws IOException {
        return bucket.call(
                s3 -> s3.listObjectsV2Paginator(it -> it.bucket(bucket.name).prefix(prefix)).contents().stream()
                        .mapToLong(S3Object::size)
                        .sum());
    }

    private List<MultipartUpload> unfinished() throws IOException {
        return bucket.call(s3 ->
                        s3.listMultipartUploads(it -> it.bucket(bucket.name).prefix(prefix)))
                .uploads();
    }

    /** A file of one part waits outside S3, so here the unfinished files have two. */
    @Test
    @Override
    protected void anUnfinishedFileIsInvisibleAndAnAbandonedOneLeavesNothing() throws Exception {
        put("old", seeded(7));
        List<Upload> uploads = List.of(arrive(backend, "new", seeded(9)), arrive(backend, "old", seeded(TWO_PARTS)));
        another().sweep("", Integer.MAX_VALUE, Duration.ZERO);
        assertThat(unfinished()).hasSize(1);
        assertThat(files(backend)).containsExactly("old");
        assertThat(content("old")).isEqualTo(seeded(7));
        for (Upload upload : uploads) upload.abandon(false);
        for (Upload upload : uploads) upload.abandon(false);
        assertThat(unfinished()).isEmpty();
        assertThat(heldBytes()).isEqualTo(7);
    }

    @Override
    @ParameterizedTest
    @EnumSource(OnExists.class)
    protected void serversThatStoreOneNameAtOnceFollowTheRule(OnExists rule) throws Exception {
        if (rule == OnExists.REPLACE) {
            super.serversThatStoreOneNameAtOnceFollowTheRule(rule);
            return;
        }
        put("f", seeded(7));
        for (int size : new int[] {8, TWO_PARTS}) {
            Backend.Committed result = store(another(), rule, "f", seeded(size));
            assertThat(result.placed()).isFalse();
            assertThat(result.failure() != null).isEqualTo(rule == OnExists.VERSION);
        }
        assertThat(content("f")).isEqualTo(seeded(7));
        assertThat(unfinished()).isEmpty();
    }

    @Test
    @Override
    protected void aLongBatchComesWhole() throws Exception {
        List<String> names = IntStream.range(0, S3Bucket.PAGE_KEYS + 3)
                .mapToObj(i -> "f" + i)
                .toList();
        try (Backend view = backend.within("", Cancellation.NEVER)) {
            List<Upload> uploads = new ArrayList<>();
            for (String name : names) {
                assertThat(view.stat(name)).isNull();
                uploads.add(arrive(view, name, new byte[0]));
            }
            assertThat(view.commit(uploads, OnExists.REPLACE)).containsOnly(Backend.Committed.PLACED);
            assertThat(view.stat("f7")).isNotNull();
        }
        assertThat(files(backend)).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void aStreamOfSeveralPartsHasItsNaturalKeyAndItsTimeForRclone() throws Exception {
        String name = "a b+c%20/é\t&.bin";
        Upload upload = backend.create(name, FileInfo.of(FileInfo.Kind.STREAM, -1, METADATA, ""));
        upload.begin(0);
        upload.write(0, new ByteBuffer[] {ByteBuffer.wrap(seeded(TWO_PARTS))});
        upload.finish(TWO_PARTS, METADATA);
        assertThat(backend.commit(List.of(upload), OnExists.REPLACE)).containsExactly(Backend.Committed.PLACED);
        assertThat(files(backend)).containsExactly(name);
        assertThat(stat(name).metadata()).isEqualTo(METADATA);
        assertThat(server.rclone("cat", ":s3:" + place)).isEqualTo(seeded(TWO_PARTS));
        assertThat(new String(server.rclone("lsjson", "-R", ":s3:" + place), UTF_8))
                .contains(":06.123456789");
    }

    @Test
    void aSweepAbortsWhatACrashLeftButNotItsOwnUpload() throws Exception {
        Upload own = arrive(backend, "own", seeded(TWO_PARTS));
        String id = bucket.call(s3 ->
                        s3.createMultipartUpload(it -> it.bucket(bucket.name).key(prefix + "left")))
                .uploadId();
        bucket.call(s3 -> s3.uploadPart(
                it -> it.bucket(bucket.name).key(prefix + "left").uploadId(id).partNumber(1),
                RequestBody.fromString("x")));
        backend.sweep("", Integer.MAX_VALUE, Duration.ofDays(1));
        assertThat(unfinished()).hasSize(2);
        for (int i = 0; i < 300 && unfinished().size() == 2; i++) {
            Thread.sleep(200);
            backend.sweep("", Integer.MAX_VALUE, Duration.ZERO);
        }
        assertThat(unfinished()).extracting(MultipartUpload::key).containsExactly(prefix + "own");
        assertThat(backend.commit(List.of(own), OnExists.REPLACE)).containsExactly(Backend.Committed.PLACED);
    }

    @Test
    void partsStayWithinTheLimitsOfS3() {
        for (long size : new long[] {-1, 1, 80L << 30, 5L << 40, S3Upload.MAX_PARTS * S3Upload.MAX_PART_BYTES}) {
            long total = 0;
            for (int part = 0; part < S3Upload.MAX_PARTS; part++) {
                assertThat(S3Upload.partBytes(part, size)).isBetween(5L << 20, S3Upload.MAX_PART_BYTES);
                total += S3Upload.partBytes(part, size);
            }
            assertThat(total).isGreaterThanOrEqualTo(Math.max(size, 7L << 40));
        }
    }

    @Test
    void whatCouldNotBeStoredOrRestoredIsRefusedWithTheReason() throws Exception {
        put("f", seeded(1));
        assertThatThrownBy(() -> put("f/g", seeded(1))).hasMessageContaining("a file has its folder's name");
        assertThatThrownBy(() -> put(("é".repeat(100) + "/").repeat(6) + "x", seeded(1)))
                .hasMessageContaining("1,024");
        assertThatThrownBy(() -> put("latin" + (char) 0xdce9, seeded(1))).hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> backend.create("huge", file(49L << 40))).hasMessageContaining("48.8 TiB");
    }

    @Test
    void aTimeBefore1970AndOtherToolsMetadataAreRead() {
        FileInfo.Metadata early = new FileInfo.Metadata(0, Instant.ofEpochSecond(-2, 5));
        assertThat(ObjectMetadata.describe(0, "tag", Instant.EPOCH, ObjectMetadata.of(early))
                        .metadata())
                .isEqualTo(early);
        assertThat(ObjectMetadata.describe(0, "tag", Instant.EPOCH, Map.of("Mtime", "1e999", "mode", "33188"))
                        .metadata())
                .isEqualTo(new FileInfo.Metadata(0600, Instant.EPOCH));
    }

    @Test
    void aWrongBucketOrKeyIsNamedAtTheStartWithoutTheSecret() {
        assertThatThrownBy(() -> S3Backend.open("s3://absent/x", server.environment()))
                .hasMessageContaining("NoSuchBucket");
        Map<String, String> wrong = new HashMap<>(server.environment());
        wrong.put("AWS_SECRET_ACCESS_KEY", "hunter2");
        assertThatThrownBy(() -> S3Backend.open("s3://" + place, wrong))
                .hasMessageContaining("SignatureDoesNotMatch")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> S3Backend.open("s3://id:hunter2@tests/x", wrong))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void throttlingAndABrokenAnswerAreOutlasted() throws Exception {
        try (FaultyProxy proxy = new FaultyProxy(server.port())) {
            try (Backend troubled = behind(proxy)) {
                Upload upload = arrive(troubled, "f", seeded(LARGE));
                proxy.throttle.set(true);
                assertThat(troubled.commit(List.of(upload), OnExists.REPLACE))
                        .containsExactly(Backend.Committed.PLACED);
                proxy.cut.set(true);
                assertThat(read(troubled.open("f"), 0, LARGE)).isEqualTo(seeded(LARGE));
                assertThat(List.of(proxy.throttle.get(), proxy.cut.get())).containsOnly(false);
            }
        }
    }

    @Test
    void aBodyThatIsDamagedOnItsWayIsNeverAcknowledged() throws Exception {
        try (FaultyProxy proxy = new FaultyProxy(server.port());
                Backend troubled = behind(proxy)) {
            byte[] content = new byte[TWO_PARTS];
            Arrays.fill(content, FaultyProxy.FILLER);
            proxy.corrupt.set(true);
            Upload small = arrive(troubled, "small", Arrays.copyOf(content, 100));
            assertThat(troubled.commit(List.of(small), OnExists.REPLACE).get(0).failure())
                    .hasMessageContaining("BadDigest");
            proxy.corrupt.set(true);
            assertThatThrownBy(() -> arrive(troubled, "large", content)).hasMessageContaining("BadDigest");
            assertThat(troubled.stat("small")).isNull();
        }
    }

    private Backend behind(FaultyProxy proxy) throws IOException {
        Map<String, String> through = new HashMap<>(server.environment());
        through.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + proxy.port());
        return S3Backend.open("s3://" + place, through);
    }
}
