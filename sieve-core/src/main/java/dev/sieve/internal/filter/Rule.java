package dev.sieve.internal.filter;

/** One rsync pattern: which part of a name its wildcards are laid against. */
final class Rule {
    private static final int ANY_PARTS = -1;

    private final boolean excludes;
    private final boolean foldersOnly;
    private final Glob glob;

    /** So that a pattern that starts with two stars and a slash also matches at the top. */
    private final boolean slashBefore;

    /** So that one that ends with a slash and three stars also matches the folder itself. */
    private final boolean slashAfterFolder;

    private final boolean anchored;

    /** How many of a name's last parts must match, unless anchored. */
    private final int parts;

    Rule(String text) {
        excludes = !text.startsWith("+ ");
        String pattern = text.startsWith("+ ") || text.startsWith("- ") ? text.substring(2) : text;
        if (pattern.isEmpty()) throw new IllegalArgumentException("has nothing after its sign (+ or -); add a pattern");
        foldersOnly = pattern.length() > 1 && pattern.endsWith("/");
        if (foldersOnly) pattern = pattern.substring(0, pattern.length() - 1);
        slashBefore = pattern.startsWith("**");
        slashAfterFolder = pattern.endsWith("***");
        anchored = pattern.startsWith("/");
        parts = pattern.contains("**") ? ANY_PARTS : pattern.split("/", -1).length;
        glob = new Glob(anchored ? pattern.substring(1) : pattern);
    }

    boolean excludes() {
        return excludes;
    }

    boolean matches(byte[] name, boolean folder) {
        if (foldersOnly && !folder) return false;
        byte[] text = withSlashes(name, slashBefore, slashAfterFolder && folder);
        return glob.matches(text, starts(text));
    }

    private boolean[] starts(byte[] text) {
        boolean[] starts = new boolean[text.length + 1];
        if (anchored || slashBefore) {
            starts[0] = true;
            return starts;
        }
        int seen = 0;
        for (int at = text.length - 1; at >= 0; at--) {
            if (at == 0 || text[at - 1] == '/') starts[at] = parts == ANY_PARTS || ++seen == parts;
        }
        return starts;
    }

    private static byte[] withSlashes(byte[] name, boolean before, boolean after) {
        if (!before && !after) return name;
        byte[] text = new byte[name.length + (before ? 1 : 0) + (after ? 1 : 0)];
        text[0] = '/';
        text[text.length - 1] = '/';
        System.arraycopy(name, 0, text, before ? 1 : 0, name.length);
        return text;
    }
}
