package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A place from which a walk starts.
 *
 * @param folder is trusted: a link in it is followed
 * @param within leads from there to the place, through no link
 * @param name what the place is called in the transfer; empty to send a folder's contents
 * @param shown what it is called in messages, which must not tell a client where the served folder is
 * @param opened whether a folder is entered, one level deep, even by a walk that is not recursive
 * @param inList whether it is a line of a list of names
 */
public record Root(Path folder, String within, String name, String shown, boolean opened, boolean inList) {
    /** A local file, link or folder, under its own name. */
    public static Root of(Path path) {
        Path name = path.getFileName();
        String text = name == null ? "" : RawPaths.text(name);
        if (Names.meansContents(text)) return contentsOf(path);
        Path parent = path.getParent();
        return new Root(parent == null ? Path.of("") : parent, text, text, RawPaths.text(path), false, false);
    }

    public static Root contentsOf(Path folder) {
        return new Root(folder, "", "", RawPaths.text(folder), true, false);
    }

    /** A local path as a person types it, with the meaning of its trailing slash. */
    public static Root parse(String path) {
        return Names.meansContents(path) ? contentsOf(RawPaths.of(path)) : of(RawPaths.of(path));
    }

    /** Returns what a get asks for: the paths, or the listed names within the one path. */
    public static List<Root> served(List<String> paths, List<String> listed) throws SieveException {
        if (!listed.isEmpty() && paths.size() != 1) throw Faults.violation("a file list needs exactly one base folder");
        List<Root> roots = new ArrayList<>();
        for (String path : paths) {
            String within = Names.normalise(path);
            boolean contents = Names.meansContents(path);
            Root root = new Root(Path.of(""), within, contents ? "" : Names.last(within), path, contents, false);
            if (listed.isEmpty()) roots.add(root);
            for (String line : listed) roots.add(root.listed(line));
        }
        return roots;
    }

    /** A line of a list of names, which keeps its folders. As in rsync, a leading slash is dropped. */
    public Root listed(String line) throws SieveException {
        int start = 0;
        while (line.startsWith("/", start)) start++;
        String listed = Names.normalise(line.substring(start));
        return new Root(folder, Names.join(within, listed), listed, listed, Names.meansContents(line), true);
    }
}
