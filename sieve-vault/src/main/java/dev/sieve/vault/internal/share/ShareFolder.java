package dev.sieve.vault.internal.share;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edge's shares, as its folder holds them at this moment. A known viewer's file is read again for each request, so
 * no clock or watcher stands between a deletion and its effect. Anyone else causes a scan of the folder.
 */
public final class ShareFolder {
    private static final int MAX_FILES = 10_000;

    private record Found(Path file, String line, EdgeShare share) {}

    private final Path folder;
    private final Consumer<String> log;
    private volatile Map<String, Found> byVerifier = Map.of();
    private volatile long scansBegun;
    private Set<String> warnings = Set.of();

    public ShareFolder(Path folder, Consumer<String> log) throws SieveException {
        this.folder = folder;
        this.log = log;
        if (!Files.isDirectory(folder)) {
            throw new SieveException(
                    SieveException.Kind.USAGE, folder + " is not a folder; make one, and put the edge's shares in it");
        }
        scanUnlessBegunSince(0);
        if (byVerifier.isEmpty()) log.accept(folder + " holds no share yet, so every viewer is refused");
    }

    /** Returns the share of the viewer with this credential, or null if the folder has none now. */
    public @Nullable EdgeShare find(byte[] credential) {
        String verifier = EdgeShare.verifierOf(credential);
        long scans = scansBegun;
        Found known = byVerifier.get(verifier);
        if (known != null && isStillThere(known)) return known.share();
        scanUnlessBegunSince(scans);
        Found found = byVerifier.get(verifier);
        return found == null ? null : found.share();
    }

    private static boolean isStillThere(Found known) {
        try {
            return ShareText.read(known.file(), line -> line).contains(known.line());
        } catch (SieveException gone) {
            return false;
        }
    }

    /** One scan answers all who waited for it, so a crowd of strangers keeps only one thread busy. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this method writes it, under the lock.
    private synchronized void scanUnlessBegunSince(long scans) {
        if (scansBegun != scans) return;
        scansBegun++;
        Map<String, Found> shares = new HashMap<>();
        Set<String> faults = new HashSet<>();
        for (Path file : files(faults)) {
            try {
                for (Found found : ShareText.read(file, line -> parse(file, line))) {
                    Found twin = shares.putIfAbsent(found.share().verifier(), found);
                    if (twin != null && !twin.file().equals(file)) {
                        faults.add(twin.file() + " and " + file + " admit the same viewer; to revoke, delete both");
                    }
                }
            } catch (SieveException unusable) {
                faults.add("ignored: " + unusable.getMessage());
            }
        }
        byVerifier = shares;
        faults.stream().filter(fault -> !warnings.contains(fault)).sorted().forEach(log);
        warnings = faults;
    }

    /** An unchanged share stays the same object, so that a stranger's scan does not empty the cache of transforms. */
    private Found parse(Path file, String line) {
        EdgeShare share = EdgeShare.parse(line);
        Found before = byVerifier.get(share.verifier());
        return new Found(file, line, before != null && before.line().equals(line) ? before.share() : share);
    }

    private List<Path> files(Set<String> faults) {
        try (Stream<Path> all = Files.list(folder)) {
            List<Path> files = all.filter(ShareFolder::counts)
                    .limit(MAX_FILES + 1)
                    .sorted()
                    .toList();
            if (files.size() <= MAX_FILES) return files;
            faults.add(folder + " holds over 10,000 files, so some viewers are refused; join shares into fewer files");
            return files.subList(0, MAX_FILES);
        } catch (IOException | UncheckedIOException e) {
            faults.add("cannot read " + folder + ": " + Causes.of(e) + "; every viewer is refused until it is back");
            return List.of();
        }
    }

    /** An editor's backup, or a copy under way, must not keep a viewer in. */
    private static boolean counts(Path file) {
        String name = file.getFileName().toString();
        return !name.startsWith(".") && !name.endsWith("~") && Files.isRegularFile(file);
    }
}
