package dev.sieve.client.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSnapshotTest {
    @TempDir
    Path dir;

    @Test
    void theStateIsTheOneThatOldStateFilesHold() throws IOException {
        Files.writeString(dir.resolve("file"), "abc");
        Files.createSymbolicLink(dir.resolve("link"), Path.of("some/target"));
        for (Backend backend : List.of(DiskBackend.at(dir), DiskBackend.serve(dir, false))) {
            for (String name : List.of("file", "link")) {
                Map<String, Object> unix = Files.readAttributes(dir.resolve(name), "unix:*", NOFOLLOW_LINKS);
                long released = Hashes.of(
                        (Long) requireNonNull(unix.get("size")),
                        (Long) requireNonNull(unix.get("ino")),
                        ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                        ((FileTime) requireNonNull(unix.get("ctime"))).to(TimeUnit.NANOSECONDS));
                assertThat(FileSnapshot.of(requireNonNull(backend.stat(name))).state())
                        .isEqualTo(released);
            }
        }
    }
}
