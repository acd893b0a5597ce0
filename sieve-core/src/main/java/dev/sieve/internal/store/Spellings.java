package dev.sieve.internal.store;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Notices when one request stores two names that are one name on the file system, such as "a" and "A". It remembers
 * two hashes for each name, and looks at the disk only when two names are alike. The caller holds its lock.
 */
final class Spellings {
    /** What some file systems leave out when they compare: invisible characters, and dots and spaces at the end. */
    private static final Pattern IGNORED = Pattern.compile("\\p{Cf}|[. ](?=[. ]*+(/|$))");

    private final Folders folders;
    private final HashPairs stored = new HashPairs();

    Spellings(Folders folders) {
        this.folders = folders;
    }

    /** Fails if a name leads to an entry that was stored under another spelling. */
    void check(String name) throws IOException {
        stored.makeRoom();
        Set<Long> spellings = stored.get(hash(fold(name)));
        spellings.add(hash(name));
        if (spellings.size() == 1) return;
        try (Directory folder = folders.open(Names.parent(name))) {
            if (folder.stat(Names.last(name)) == null) return;
        }
        // Inode numbers cannot tell: hard links share one, and FUSE may give each spelling its own.
        for (String listed : listAlike(name)) spellings.remove(hash(listed));
        if (spellings.isEmpty()) return;
        throw new IOException("its file system does not tell this name from another in the same transfer,"
                + " which differs in case or Unicode form; rename one of them");
    }

    /** Remembers a name that has passed the check and is now stored. */
    void add(String name) {
        stored.add(hash(fold(name)), hash(name));
    }

    /** Returns the entries that are alike to a name, as the disk spells them. */
    private List<String> listAlike(String name) throws IOException {
        List<String> found = List.of("");
        for (String part : Names.parts(fold(name))) {
            List<String> below = new ArrayList<>();
            for (String parent : found) {
                try (Directory folder = folders.open(parent);
                        Directory.Reader reader = folder.read()) {
                    for (String child = reader.next(); child != null; child = reader.next()) {
                        if (fold(child).equals(part)) below.add(Names.join(parent, child));
                    }
                } catch (NoSuchFileException | ForbiddenNameException notAFolder) {
                    // Nothing is below it.
                }
            }
            found = below;
        }
        return found;
    }

    /** Makes equal whatever any usual file system takes for equal. Going too far costs only a look at the disk. */
    private static String fold(String name) {
        String cased = Normalizer.normalize(name, Normalizer.Form.NFD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
        return IGNORED.matcher(cased).replaceAll("");
    }

    private static long hash(String name) {
        return ByteBuffer.wrap(Sha256.ofJdk().digest(RawText.encode(name))).getLong() | 1;
    }
}
