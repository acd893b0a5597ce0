package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The names of unfinished files, and which of them this process is using. Each lies in the folder of its final name,
 * so that it is on the same file system and inherits the same group and ACL.
 */
public final class TempFiles {
    private static final String PREFIX = ".sieve-";
    private static final String PARTIAL = ".part";
    private static final String SCRATCH = ".temp";
    private static final int ID_BYTES = 16;

    /** A scratch file can never be resumed, so it is kept only as long as another process might be using it. */
    private static final Duration SCRATCH_AGE = Duration.ofHours(1);

    private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();
    private static final Set<Path> SUPERSEDED = ConcurrentHashMap.newKeySet();

    private TempFiles() {}

    public static boolean isReserved(String name) {
        return Names.isReserved(name);
    }

    /** Returns the name under which a later attempt will look for the start of {@code target}. */
    static Path partialFor(Path target) {
        byte[] digest = Sha256.ofJdk().digest(RawText.encode(RawPaths.text(requireNonNull(target.getFileName()))));
        return target.resolveSibling(PREFIX + HexFormat.of().formatHex(digest, 0, ID_BYTES) + PARTIAL);
    }

    /** Returns a fresh name beside {@code target}, claimed. */
    static Path claimScratch(Path target) {
        byte[] id = new byte[ID_BYTES];
        ThreadLocalRandom.current().nextBytes(id); // It need only be unlikely: the file is created exclusively.
        Path scratch = target.resolveSibling(PREFIX + HexFormat.of().formatHex(id) + SCRATCH);
        CLAIMED.add(scratch);
        return scratch;
    }

    /** File locks keep other processes out, but within one they neither exclude nor survive a second descriptor. */
    static boolean claim(Path path) {
        return CLAIMED.add(path);
    }

    static void release(Path path) {
        if (SUPERSEDED.remove(path)) deletePartial(path);
        CLAIMED.remove(path);
    }

    /** Deletes a partial file, now or when its holder lets go, because the whole file has arrived another way. */
    static void supersede(Path partial) {
        SUPERSEDED.add(partial);
        if (claim(partial)) release(partial);
    }

    /** Deletes a claimed partial file, unless another process writes to it. */
    private static void deletePartial(Path path) {
        try (FileChannel channel =
                FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
            if (!isLocked(channel)) Files.deleteIfExists(path);
        } catch (IOException | OverlappingFileLockException goneOrTaken) {
            // If it is still there, a later sweep finds it.
        }
    }

    private static boolean isLocked(FileChannel channel) {
        try {
            return channel.tryLock() == null;
        } catch (IOException noLocksHere) {
            return false;
        }
    }

    static void deleteQuietly(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // The sweep will try again.
        }
    }

    /** Deletes the unfinished files, down to a depth, that nobody has touched for long. */
    public static void sweep(Path folder, int depth, Duration keepPartial) {
        Instant now = Instant.now();
        try {
            Files.walkFileTree(folder.toRealPath(), Set.of(), depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (isReserved(String.valueOf(file.getFileName()))) sweep(file, keepPartial, now);
                    return Thread.currentThread().isInterrupted()
                            ? FileVisitResult.TERMINATE
                            : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            // What cannot be listed now is left for the next sweep.
        }
    }

    private static void sweep(Path file, Duration keepPartial, Instant now) {
        if (!claim(file)) return;
        try {
            boolean partial = file.toString().endsWith(PARTIAL);
            Stat stat = Stat.of(file);
            // A scratch file gets its source's time just before it is published, so that says nothing of its age.
            Instant touched = partial ? stat.modified() : stat.changed();
            if (!touched.plus(partial ? keepPartial : SCRATCH_AGE).isBefore(now)) return;
            if (partial) deletePartial(file);
            else Files.deleteIfExists(file);
        } catch (IOException e) {
            // The next sweep tries again.
        } finally {
            release(file);
        }
    }
}
