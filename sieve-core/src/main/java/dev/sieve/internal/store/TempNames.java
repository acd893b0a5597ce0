package dev.sieve.internal.store;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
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
final class TempNames {
    static final String PREFIX = ".sieve-";
    private static final String PARTIAL = ".part";
    private static final String SCRATCH = ".temp";
    private static final int ID_BYTES = 16;

    /** A scratch file whose name starts so is locked for as long as its writer lives. */
    private static final String LOCKED = PREFIX + "00000000";

    /** A scratch file can never be resumed, so it is kept only as long as another process might be using it. */
    private static final Duration SCRATCH_AGE = Duration.ofHours(1);

    /** The JDK's file locks keep other processes out, but within one they neither exclude nor last. */
    private static final Set<String> CLAIMED = ConcurrentHashMap.newKeySet();

    private static final Set<String> SUPERSEDED = ConcurrentHashMap.newKeySet();

    private TempNames() {}

    /** Returns the name under which a later attempt will look for the start of {@code target}. */
    static String partialFor(String target) {
        return Names.join(Names.parent(target), PREFIX + idOf(Names.last(target)) + PARTIAL);
    }

    /** Returns the digits that stand for one part of a name. */
    static String idOf(String last) {
        return HexFormat.of().formatHex(Sha256.ofJdk().digest(RawText.encode(last)), 0, ID_BYTES);
    }

    /** Claims a fresh name beside {@code target}. */
    static String claimScratch(Folders folders, String target) {
        return claimScratch(folders, target, PREFIX);
    }

    /** Claims a fresh name for a scratch file that is locked already. */
    static String claimLockedScratch(Folders folders, String target) {
        return claimScratch(folders, target, LOCKED);
    }

    private static String claimScratch(Folders folders, String target, String start) {
        String name = Names.join(Names.parent(target), freshScratch(start));
        claim(folders, name);
        return name;
    }

    /** Returns a last part for a file that lives too briefly to need a claim. */
    static String freshScratch() {
        return freshScratch(PREFIX);
    }

    private static String freshScratch(String start) {
        byte[] id = new byte[ID_BYTES];
        ThreadLocalRandom.current().nextBytes(id); // It need only be unlikely, since the file is created exclusively.
        id[0] |= 1;
        String rest = HexFormat.of().formatHex(id).substring(start.length() - PREFIX.length());
        return start + rest + SCRATCH;
    }

    static boolean claim(Folders folders, String name) {
        return CLAIMED.add(key(folders, name));
    }

    /** A scratch file's own name is unique, by whatever path its folder is reached. */
    private static String key(Folders folders, String name) {
        return name.endsWith(SCRATCH) ? Names.last(name) : folders.key(name);
    }

    static void release(Folders folders, String name) {
        String key = key(folders, name);
        if (SUPERSEDED.remove(key)) deletePartial(folders, name);
        CLAIMED.remove(key);
    }

    /** Deletes a partial file, now or when its holder lets go, because the whole file has arrived another way. */
    static void supersede(Folders folders, String partial) {
        SUPERSEDED.add(folders.key(partial));
        if (claim(folders, partial)) release(folders, partial);
    }

    /**
     * Deletes an unfinished file if nobody has touched it for long. A negative time is for a folder that is to be
     * deleted, where even a new scratch file goes. If its writer lives, that upload fails and is not acknowledged.
     */
    static void sweep(Folders folders, String name, FileInfo info, Duration keepPartial) {
        if (name.endsWith(SideRecords.SUFFIX)) return;
        deleteIfDead(folders, name);
        boolean partial = name.endsWith(PARTIAL);
        boolean atOnce = keepPartial.isNegative() && !Names.last(name).startsWith(LOCKED);
        // A scratch file gets its source's time just before it is committed, so that says nothing of its age.
        Instant expiry =
                partial ? info.modified().plus(keepPartial) : info.changed().plus(atOnce ? keepPartial : SCRATCH_AGE);
        if (!expiry.isBefore(Instant.now()) || !claim(folders, name)) return;
        if (partial) deletePartial(folders, name);
        else delete(folders, name);
        release(folders, name);
    }

    /** Deletes the large scratch files in a folder whose writers have died, and says whether there were any. */
    static boolean deleteDead(Folders folders, String folder) throws IOException {
        boolean any = false;
        try (Directory directory = folders.open(folder);
                Directory.Reader reader = directory.read()) {
            for (String last = reader.next(); last != null; last = reader.next()) {
                any |= deleteIfDead(folders, Names.join(folder, last));
            }
        } catch (AccessDeniedException cannotBeListed) {
            // Its owner has to sweep it.
        }
        return any;
    }

    private static boolean deleteIfDead(Folders folders, String name) {
        String last = Names.last(name);
        if (!last.startsWith(LOCKED) || !last.endsWith(SCRATCH) || !Names.isReserved(last)) return false;
        if (!claim(folders, name)) return false;
        try (Directory folder = folders.open(Names.parent(name));
                FileHandle file = folder.openFile(last, Directory.Access.UPDATE)) {
            if (!file.tryLock()) return false;
            folder.remove(last, false);
            return true;
        } catch (IOException cannotTell) {
            return false;
        } finally {
            release(folders, name);
        }
    }

    /** Deletes a claimed partial file, unless another process writes to it. */
    private static void deletePartial(Folders folders, String name) {
        try (Directory folder = folders.open(Names.parent(name));
                FileHandle file = folder.openFile(Names.last(name), Directory.Access.UPDATE)) {
            if (!isLocked(file)) folder.remove(Names.last(name), false);
        } catch (IOException goneOrTaken) {
            // If it is still there, a later sweep finds it.
        }
    }

    private static boolean isLocked(FileHandle file) {
        try {
            return !file.tryLock();
        } catch (IOException noLocksHere) {
            return false;
        }
    }

    static void delete(Folders folders, String name) {
        try (Directory folder = folders.open(Names.parent(name))) {
            folder.remove(Names.last(name), false);
        } catch (IOException e) {
            // If it is still there, a later sweep finds it.
        }
    }
}
