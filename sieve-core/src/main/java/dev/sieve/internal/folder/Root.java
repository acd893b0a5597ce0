package dev.sieve.internal.folder;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.nio.file.Path;

/**
 * A place from which a walk starts.
 *
 * @param folder is trusted: a link in it is followed
 * @param within leads from there to the place, through no link
 * @param name what the place is called in the transfer; empty to send a folder's contents
 * @param shown what it is called in messages, which must not tell a client where the served folder is
 * @param opened whether a folder is entered, one level deep, even by a walk that is not recursive
 */
public record Root(Path folder, String within, String name, String shown, boolean opened) {
    /** A local file, link or folder, under its own name. */
    public static Root of(Path path) {
        Path name = path.getFileName();
        String text = name == null ? "" : RawPaths.text(name);
        if (Names.meansContents(text)) return contentsOf(path);
        Path parent = path.getParent();
        return new Root(parent == null ? Path.of("") : parent, text, text, RawPaths.text(path), false);
    }

    public static Root contentsOf(Path folder) {
        return new Root(folder, "", "", RawPaths.text(folder), true);
    }

    /** A local path as a person types it, with the meaning of its trailing slash. */
    public static Root parse(String path) {
        return Names.meansContents(path) ? contentsOf(RawPaths.of(path)) : of(RawPaths.of(path));
    }

    /** A path that a client asked for, with the meaning of its trailing slash. */
    public static Root served(Path folder, String path) throws SieveException {
        String within = Names.normalise(path);
        boolean contents = Names.meansContents(path);
        return new Root(folder, within, contents ? "" : Names.last(within), path, contents);
    }

    /** A line of a list of names, which keeps its folders. As in rsync, a leading slash is dropped. */
    public Root listed(String line) throws SieveException {
        int start = 0;
        while (line.startsWith("/", start)) start++;
        String listed = Names.normalise(line.substring(start));
        return new Root(folder, Names.join(within, listed), listed, listed, Names.meansContents(line));
    }

    Path path() {
        return folder.resolve(RawPaths.of(within));
    }
}
