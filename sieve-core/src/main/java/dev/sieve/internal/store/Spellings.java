package dev.sieve.internal.store;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Refuses a name that the file system takes for an entry which is spelled otherwise, such as "A" for "a". So that one
 * request need not list a folder again for each name, it remembers two hashes of each name that it has seen.
 */
final class Spellings {
    /** What some file systems leave out when they compare: invisible characters, and dots and spaces at the end. */
    private static final Pattern IGNORED = Pattern.compile("\\p{Cf}|[. ](?=[. ]*+(/|$))");

    private final Folders folders;
    private final HashPairs seen = new HashPairs();
    private String checkedFolder = "";

    Spellings(Folders folders) {
        this.folders = folders;
    }

    /** Fails if a name, or a folder in it, leads to an entry that the disk spells differently. */
    synchronized void check(String name) throws IOException {
        String parent = Names.parent(name);
        if (!parent.equals(checkedFolder)) {
            for (String each = parent; !each.isEmpty(); each = Names.parent(each)) checkLastPart(each);
            checkedFolder = parent;
        }
        checkLastPart(name);
    }

    /** Remembers a name that the disk has, or is about to have, in this spelling. */
    synchronized void add(String name) throws IOException {
        seen.makeRoom();
        seen.add(hash(fold(name)), hash(name));
    }

    private void checkLastPart(String name) throws IOException {
        seen.makeRoom();
        if (seen.get(hash(fold(name))).equals(Set.of(hash(name)))) return;
        try (Directory folder = folders.open(Names.parent(name))) {
            if (folder.stat(Names.last(name)) == null || isSpelledSo(folder, name)) return;
        }
        throw new IOException("its file system does not tell " + Names.last(name) + " from a name that it has already,"
                + " which differs in case or Unicode form; rename one of them");
    }

    /** Inode numbers cannot tell: hard links share one, and FUSE may give each spelling its own. */
    private boolean isSpelledSo(Directory folder, String name) throws IOException {
        boolean listed = false;
        try (Directory.Reader reader = folder.read()) {
            for (String child = reader.next(); child != null; child = reader.next()) {
                listed |= child.equals(Names.last(name));
                if (!Names.isReserved(child)) add(Names.join(Names.parent(name), child));
            }
        } catch (AccessDeniedException dropFolder) {
            return !answersToAnotherSpelling(folder, Names.last(name));
        }
        return listed;
    }

    private static boolean answersToAnotherSpelling(Directory folder, String last) throws IOException {
        for (String other : Names.otherSpellings(last)) {
            if (folder.stat(other) != null) return true;
        }
        return false;
    }

    /** Makes equal whatever any usual file system takes for equal. Going too far costs only a look at the disk. */
    static String fold(String name) {
        String cased = Normalizer.normalize(name, Normalizer.Form.NFD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
        return IGNORED.matcher(cased).replaceAll("");
    }

    private static long hash(String name) {
        return ByteBuffer.wrap(Sha256.ofJdk().digest(RawText.encode(name))).getLong() | 1;
    }
}
