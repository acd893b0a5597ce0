package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The files of a user who has logged in and is confined to no folder. The paths that the user names may lead anywhere,
 * through links too. Each request is turned into one for a folder that holds all its paths. Below that the usual rules
 * apply, so a link that a transfer stores or finds is still never followed.
 */
final class Account {
    /** A request whose paths are names within {@code root}. */
    record Placed(Path root, Request request) {}

    /** A path with no link above its last part, and whether it stands for what is in a folder. */
    private record Resolved(Path path, boolean contents) {
        String within(Path root) {
            String name = RawPaths.text(root.relativize(path));
            return contents && !name.isEmpty() ? name + "/" : name;
        }
    }

    private final Path home;

    Account(Path home) {
        this.home = home.toAbsolutePath();
    }

    Placed place(Request request) throws SieveException {
        try {
            if (request instanceof Request.Put put) return place(put);
            return place((Request.Get) request);
        } catch (SieveException refusal) {
            throw refusal;
        } catch (IOException | InvalidPathException e) {
            throw new SieveException(
                    SieveException.Kind.REFUSED, "cannot follow the path: " + Causes.of(e), "check it", e);
        }
    }

    private Placed place(Request.Put put) throws IOException {
        MirrorRules.Deletion deletion = put.mirror().deletion();
        boolean removes = deletion == MirrorRules.Deletion.PATH || deletion == MirrorRules.Deletion.TREE;
        Resolved target = removes ? resolveDoomed(put.path()) : resolve(put.path(), true);
        Path root = rootOf(List.of(target));
        return new Placed(root, new Request.Put(target.within(root), put.single(), put.dryRun(), put.mirror()));
    }

    private Placed place(Request.Get get) throws IOException {
        List<Resolved> sources = new ArrayList<>();
        for (String path : get.paths()) sources.add(resolve(path, !get.listed().isEmpty()));
        Path root = rootOf(sources);
        List<String> names = new ArrayList<>();
        for (Resolved source : sources) names.add(source.within(root));
        return new Placed(
                root,
                new Request.Get(
                        names,
                        get.listed(),
                        get.excludes(),
                        get.recursive(),
                        get.checksum(),
                        get.compress(),
                        get.split(),
                        get.secureChannels(),
                        get.plainChannels(),
                        get.bytesPerSecond(),
                        get.rules()));
    }

    /** A link is removed, with or without a slash, and never what it leads to. */
    private Resolved resolveDoomed(String text) throws IOException {
        int end = text.length();
        while (text.startsWith("/", end - 1)) end--;
        String name = text.substring(0, end);
        Resolved doomed = resolve(name, false);
        if (!Names.meansContents(name) && !realHome().startsWith(doomed.path()) && !home.startsWith(doomed.path()))
            return doomed;
        throw new SieveException(
                SieveException.Kind.REFUSED,
                "the home folder, those above it, \".\" and \"..\" cannot be removed; name something inside");
    }

    private Path realHome() throws IOException {
        return Files.isDirectory(home) ? home.toRealPath() : home;
    }

    /** As in rsync, a last part that is a link to a folder is followed only in a destination, or before a slash. */
    private Resolved resolve(String text, boolean followLast) throws IOException {
        boolean contents = Names.meansContents(text);
        Path path = home.resolve(RawPaths.of(text));
        Path existing = followLast || contents ? path : parentOf(path);
        while (!Files.isDirectory(existing) && existing.getParent() != null) existing = existing.getParent();
        Path real = existing.toRealPath();
        for (int i = existing.getNameCount(); i < path.getNameCount(); i++) {
            if (path.getName(i).toString().equals("..")) throw new IOException(text + " leads through no folder");
            real = real.resolve(path.getName(i));
        }
        return new Resolved(real.normalize(), contents || (followLast && existing.equals(path)));
    }

    /**
     * Returns the home folder if it holds all the paths, so that names read as they were typed and no transfer sets its
     * mode, on which logging in depends. Otherwise it is the deepest folder that exists above them all.
     */
    private Path rootOf(List<Resolved> paths) throws IOException {
        Path realHome = realHome();
        if (holdsAll(realHome, paths)) return realHome;
        Path root = parentOf(paths.get(0).path());
        while (root.getParent() != null && !(Files.isDirectory(root) && isAboveAll(root, paths)))
            root = root.getParent();
        return root;
    }

    /** A source that is the home folder itself, without a slash, needs its name. */
    private static boolean holdsAll(Path folder, List<Resolved> paths) {
        return paths.stream()
                .allMatch(each -> each.path().startsWith(folder)
                        && (each.contents() || !each.path().equals(folder)));
    }

    private static boolean isAboveAll(Path folder, List<Resolved> paths) {
        return paths.stream().allMatch(each -> parentOf(each.path()).startsWith(folder));
    }

    private static Path parentOf(Path path) {
        Path parent = path.getParent();
        return parent == null ? path : parent;
    }
}
