package dev.sieve.stores.internal.s3;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Describes keys for one request, without a round trip for each. A listing shows which keys are absent, but only a HEAD
 * gives a file's time, so those are made ahead and in parallel. Both grow with the questions about a folder, so one
 * file sent into a huge folder costs little. It forgets a folder once the walk has left it.
 */
final class KeyIndex {
    private static final int MAX_KEYS = 50_000;
    private static final int QUESTIONS_BEFORE_LISTING = 2;
    private static final int HEADS_PER_QUESTION = 2 * S3Bucket.REQUESTS_AT_ONCE;

    private final S3Bucket bucket;

    // Guarded by this.
    private final Map<String, Folder> folders = new HashMap<>();

    KeyIndex(S3Bucket bucket) {
        this.bucket = bucket;
    }

    /** A folder is only the start of some keys, so its mode and time are made up. */
    static FileInfo folder() {
        return FileInfo.of(FileInfo.Kind.FOLDER, 0, new FileInfo.Metadata(0700, Instant.now()), "");
    }

    synchronized @Nullable FileInfo find(String key) throws IOException {
        String parent = Names.parent(key);
        if (!folders.containsKey(parent)) folders.keySet().removeIf(other -> !Names.isBelow(other, key));
        return folders.computeIfAbsent(parent, Folder::new).find(key);
    }

    /** Makes later questions about a key that was written or removed, and about its folders, go to the store. */
    synchronized void changed(String key) {
        for (String name = key; !name.isEmpty(); name = Names.parent(name)) {
            Folder folder = folders.get(Names.parent(name));
            if (folder != null) folder.changed.add(name);
            if (folder != null && folder.changed.size() > MAX_KEYS) folders.remove(Names.parent(name));
        }
    }

    private @Nullable FileInfo ask(String key) throws IOException {
        FileInfo file = bucket.head(key);
        // Some stores answer for a folder as if it were an empty object.
        if (file != null && file.size() > 0) return file;
        ListObjectsV2Response inside = bucket.page(key + "/", null, 1);
        return inside.contents().isEmpty() && inside.commonPrefixes().isEmpty() ? file : folder();
    }

    private final class Folder {
        private final String prefix;
        private final Set<String> files = new HashSet<>();
        private final Set<String> subfolders = new HashSet<>();
        private final Set<String> changed = new HashSet<>();
        private final Deque<String> unasked = new ArrayDeque<>();
        private final Map<String, Future<@Nullable FileInfo>> heads = new HashMap<>();
        private @Nullable String token;
        private boolean complete;
        private int questions;

        Folder(String name) {
            prefix = name.isEmpty() ? "" : name + "/";
        }

        @Nullable
        FileInfo find(String key) throws IOException {
            if (++questions > QUESTIONS_BEFORE_LISTING && !complete && hasRoom()) listMore();
            if (changed.contains(key)) return ask(key);
            if (subfolders.contains(key)) return folder();
            if (!files.contains(key)) return complete ? null : ask(key);
            Future<@Nullable FileInfo> head = head(key);
            for (int i = Math.min(questions, HEADS_PER_QUESTION); i > 0 && !unasked.isEmpty(); i--) {
                Future<?> unused = head(unasked.remove());
            }
            return Workers.await(head);
        }

        private Future<@Nullable FileInfo> head(String key) {
            return heads.computeIfAbsent(key, unused -> bucket.workers.submit(() -> bucket.head(key)));
        }

        private boolean hasRoom() {
            return folders.values().stream()
                            .mapToInt(it -> it.files.size() + it.subfolders.size())
                            .sum()
                    < MAX_KEYS;
        }

        private void listMore() throws IOException {
            ListObjectsV2Response page = bucket.page(prefix, token, S3Bucket.PAGE_KEYS);
            for (S3Object object : page.contents()) {
                if (!object.key().equals(prefix) && files.add(object.key())) unasked.add(object.key());
            }
            for (CommonPrefix folder : page.commonPrefixes()) subfolders.add(Names.parent(folder.prefix()));
            token = page.nextContinuationToken();
            complete = !Boolean.TRUE.equals(page.isTruncated());
        }
    }
}
