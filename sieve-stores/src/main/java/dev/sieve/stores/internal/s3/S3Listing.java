package dev.sieve.stores.internal.s3;

import dev.sieve.SieveException;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** One folder, a page at a time. A page lacks the files' times, so those are fetched ahead in parallel. */
final class S3Listing implements Backend.Listing {
    private final S3Bucket bucket;
    private final String prefix;
    private final Cancellation cancellation;
    private final OrderedWork<Backend.Child> described;

    /** The rest of the page. A folder ends with a slash. */
    private final Deque<String> keys = new ArrayDeque<>();

    private @Nullable String token;
    private boolean lastPage;

    S3Listing(S3Bucket bucket, String folder, Cancellation cancellation) {
        this.bucket = bucket;
        this.cancellation = cancellation;
        prefix = folder.isEmpty() ? "" : folder + "/";
        described = new OrderedWork<>(bucket.workers, S3Bucket.REQUESTS_AT_ONCE);
    }

    @Override
    public Backend.@Nullable Child next() throws IOException {
        cancellation.check();
        while (!described.isFull() && !(keys.isEmpty() && lastPage)) {
            String key = keys.poll();
            if (key == null) readPage();
            else described.submit(() -> describe(key), () -> {});
        }
        return described.isEmpty() ? null : described.take();
    }

    private void readPage() throws IOException {
        ListObjectsV2Response page = bucket.page(prefix, token, S3Bucket.PAGE_KEYS);
        page.contents().forEach(object -> keys.add(object.key()));
        page.commonPrefixes().forEach(folder -> keys.add(folder.prefix()));
        keys.remove(prefix); // Other tools mark a folder with an empty object.
        token = page.nextContinuationToken();
        lastPage = !Boolean.TRUE.equals(page.isTruncated());
    }

    private Backend.Child describe(String key) throws SieveException {
        boolean folder = key.endsWith("/");
        String name = key.substring(prefix.length(), key.length() - (folder ? 1 : 0));
        try {
            String fault = Names.fault(name);
            if (fault != null) throw new IOException("its key cannot be a file's name: " + fault);
            FileInfo info = folder ? KeyIndex.folder() : bucket.head(key);
            if (info == null) throw new NoSuchFileException(name);
            return new Backend.Child(name, info, null);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException e) {
            return new Backend.Child(name, null, e);
        }
    }

    @Override
    public void close() {
        described.close();
    }
}
