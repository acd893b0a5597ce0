package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Moves a finished file to its name, in one step, by the rule for names that are taken. */
public final class Placement {
    public static final Verdict KEPT =
            new Verdict(FileResult.Outcome.PASSED_OVER, "the receiver keeps the file that it has");

    private static final int MAX_VERSIONS = 100_000;

    /** Two clients that store one name must not both take the same old file for their predecessor. */
    private static final List<Object> LOCKS =
            Stream.generate(Object::new).limit(64).toList();

    private Placement() {}

    static Verdict place(Path finished, Path target, OnExists rule) throws IOException {
        if (rule == OnExists.REPLACE) return replace(finished, target);
        synchronized (LOCKS.get(Math.floorMod(target.hashCode(), LOCKS.size()))) {
            Stat old = Stat.ifExists(target);
            if (old != null && rule == OnExists.KEEP) {
                Files.delete(finished);
                return KEPT;
            }
            if (old != null && !old.isFolder()) keepVersion(target);
            return replace(finished, target);
        }
    }

    private static Verdict replace(Path finished, Path target) throws IOException {
        Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        return Verdict.STORED;
    }

    private static void keepVersion(Path target) throws IOException {
        int number = 1;
        while (Files.exists(version(target, number), NOFOLLOW_LINKS)) {
            if (++number > MAX_VERSIONS) throw new IOException("it has " + MAX_VERSIONS + " versions; remove some");
        }
        try {
            Files.createLink(version(target, number), target); // So the name is never without a file.
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            Files.move(target, version(target, number));
        }
    }

    private static Path version(Path target, int number) {
        String name = RawPaths.text(requireNonNull(target.getFileName()));
        return target.resolveSibling(RawPaths.of(versionOf(name, number)));
    }

    /** Returns the name that an old file gets, with its last part cut short if need be. */
    public static String versionOf(String oldName, int number) {
        String suffix = ".~" + number + "~";
        String name = Names.last(oldName);
        while (RawText.encode(name).length + suffix.length() > Names.MAX_PART_BYTES) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
        }
        return Names.join(Names.parent(oldName), name + suffix);
    }
}
