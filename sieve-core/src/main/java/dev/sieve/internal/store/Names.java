package dev.sieve.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.text.RawText;
import java.io.File;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for names from a peer: parts joined by {@code /}, none of which can lead out of a folder. */
public final class Names {
    /** What the usual file systems allow. */
    public static final int MAX_PART_BYTES = 255;

    public static final int MAX_BYTES = 4095;
    public static final int MAX_DEPTH = 256;

    /** Some file systems ignore case. A sweep deletes what matches, so no other file may have such a name. */
    private static final Pattern RESERVED = Pattern.compile("(?i)\\.sieve-[0-9a-f]{32}\\.(part|temp|meta)");

    private static final Pattern VERSION = Pattern.compile("\\.~[0-9]{1,9}~\\z");

    private static final boolean WINDOWS = File.separatorChar == '\\';

    private Names() {}

    /** Says whether one part of a name is of the kind that unfinished files and records have. */
    public static boolean isReserved(String part) {
        return part.startsWith(".") && RESERVED.matcher(part).matches();
    }

    /** Says what is wrong with a name that is not empty, or returns null. */
    public static @Nullable String fault(String name) {
        if (name.startsWith("/")) return "it is absolute, and names are relative to the served folder";
        if (name.indexOf('\0') >= 0) return "it holds a NUL";
        if (WINDOWS && (name.indexOf('\\') >= 0 || name.indexOf(':') >= 0)) return "it holds a backslash or a colon";
        String[] parts = parts(name);
        if (parts.length > MAX_DEPTH) return "it is over " + MAX_DEPTH + " folders deep";
        for (String part : parts) {
            if (part.equals("..")) return "\"..\" could lead out of the folder";
            if (part.isEmpty() || part.equals(".")) return "it has an empty part";
            if (isReserved(part)) return "such names are reserved for unfinished files";
        }
        return null;
    }

    /** Returns a path as a person typed it without its empty and {@code .} parts, or refuses it. */
    public static String normalise(String path) throws SieveException {
        List<String> parts = new ArrayList<>();
        for (String part : parts(path)) {
            if (!part.isEmpty() && !part.equals(".")) parts.add(part);
        }
        String name = (path.startsWith("/") ? "/" : "") + String.join("/", parts);
        String fault = name.isEmpty() ? null : fault(name);
        if (fault == null) return name;
        throw new SieveException(
                SieveException.Kind.REFUSED, "the path " + path + " is refused: " + fault + "; name one inside it");
    }

    /** As in rsync, such a path means a folder's contents when it is a source, and a folder when it is a target. */
    public static boolean meansContents(String path) {
        String last = last(path);
        return last.isEmpty() || last.equals(".") || last.equals("..");
    }

    /** Says whether a link stays within the folder that its name is relative to, whatever other such links say. */
    public static boolean staysInside(String name, String target) {
        if (target.startsWith("/") || (WINDOWS && fault(target.replace("..", "x")) != null)) return false;
        int depth = parts(name).length - 1;
        boolean descended = false;
        for (String part : parts(target)) {
            // After a descent, which may pass through another link, nobody can tell where ".." leads.
            if (part.equals("..") && (descended || --depth < 0)) return false;
            descended |= !part.equals("..") && !part.equals(".") && !part.isEmpty();
        }
        return true;
    }

    /** Says whether a name, or a part of it, is longer than the usual file systems allow. */
    public static boolean isTooLong(String name) {
        for (String part : parts(name)) {
            if (RawText.encode(part).length > MAX_PART_BYTES) return true;
        }
        return RawText.encode(name).length > MAX_BYTES;
    }

    /** Orders names by their code points, which is the order of their bytes in UTF-8. */
    public static int compare(String one, String other) {
        for (int i = 0; i < Math.min(one.length(), other.length()); i++) {
            if (one.charAt(i) != other.charAt(i)) return Integer.compare(one.codePointAt(i), other.codePointAt(i));
        }
        return Integer.compare(one.length(), other.length());
    }

    /** Returns the name that an old file gets, with its last part cut short if need be. */
    public static String versionOf(String oldName, int number) {
        String suffix = ".~" + number + "~";
        String name = last(oldName);
        while (RawText.encode(name).length + suffix.length() > MAX_PART_BYTES) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
        }
        return join(parent(oldName), name + suffix);
    }

    /** Says whether a name is of the kind that {@link #versionOf} gives. */
    public static boolean isVersion(String name) {
        return name.endsWith("~") && VERSION.matcher(name).find();
    }

    /** Returns the name with its last part in the other letter cases and Unicode forms that a disk may take for it. */
    public static List<String> otherSpellings(String name) {
        String last = last(name);
        List<String> others = new ArrayList<>();
        for (String other : List.of(
                last.toLowerCase(Locale.ROOT),
                last.toUpperCase(Locale.ROOT),
                Normalizer.normalize(last, Normalizer.Form.NFC),
                Normalizer.normalize(last, Normalizer.Form.NFD))) {
            if (!other.equals(last) && !isTooLong(other)) others.add(join(parent(name), other));
        }
        return others;
    }

    public static String join(String folder, String name) {
        if (folder.isEmpty() || name.isEmpty()) return folder + name;
        return folder + "/" + name;
    }

    /** Says whether a name is inside a folder, at any depth. */
    public static boolean isBelow(String folder, String name) {
        if (folder.isEmpty()) return !name.isEmpty();
        return name.startsWith(folder) && name.startsWith("/", folder.length());
    }

    /** Undoes {@link #join}: returns what a name adds to a folder that it is in, or that it is. */
    public static String below(String folder, String name) {
        return folder.isEmpty() ? name : name.substring(Math.min(name.length(), folder.length() + 1));
    }

    public static String parent(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    public static String last(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    public static String[] parts(String name) {
        return name.split("/", -1);
    }
}
