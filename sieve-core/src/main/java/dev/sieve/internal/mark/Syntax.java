package dev.sieve.internal.mark;

/**
 * Follows a format through public and secret text, and writes what takes a reader of the view from the one side of a
 * secret to the other. That depends on where the secret starts and ends, and not on how much lies between. Whatever a
 * secret opens, such as a string or an element, stays hidden until it is closed. This class is for plain text.
 */
class Syntax {
    final TextWindow in;

    /** The placeholder of the secret that is being read. */
    final StringBuilder placeholder = new StringBuilder();

    boolean hidden;

    Syntax(TextWindow in) {
        this.in = in;
    }

    /**
     * Reads up to a position, or past it to the end of a token. It stops sooner only at a public token that runs into
     * a secret, which must then be hidden too.
     */
    int read(int at, int stop) {
        return stop;
    }

    /** A secret starts. */
    void onHide() {
        placeholder.append(Placeholder.WORD);
    }

    /** Says whether public text could follow the secret here. */
    boolean canResume(int at) {
        return true;
    }

    /** Completes the placeholder, since public text follows. */
    void onResume(int at) {}

    /** Completes the placeholder, since the document ends. */
    void onEnd() {}

    /** Says whether a token that ends here is public at its start and secret further on. */
    final boolean runsIntoSecret(int end) {
        return !hidden && end > in.secretStart;
    }

    /** Adds to the placeholder, unless that is too long to be shown anyway. */
    final void add(CharSequence text) {
        if (placeholder.length() <= Placeholder.MAX_BYTES) placeholder.append(text);
    }

    /** Returns a table that is true for these characters. */
    static boolean[] tableOf(String characters) {
        boolean[] table = new boolean[256];
        for (int i = 0; i < characters.length(); i++) table[characters.charAt(i)] = true;
        return table;
    }

    /** Returns the first position whose byte is in the table, or else {@code stop}. */
    final int find(boolean[] table, int at, int stop) {
        byte[] text = in.text;
        while (at < stop && !table[text[at] & 0xff]) at++;
        return at;
    }

    /** Returns the first position from here on that is not in one of the author's tags, which may stand inside any token. */
    final int afterTags(int from) {
        int at = from;
        while (in.peek(at) == TextWindow.BLANK && at < reach(from)) at++;
        return at;
    }

    /** Returns the end of these characters if they come next, apart from tags, and otherwise -1. */
    final int endOf(int from, String ascii) {
        int at = from;
        for (int i = 0; i < ascii.length(); i++, at++) {
            at = afterTags(at);
            if (in.peek(at) != ascii.charAt(i)) return -1;
        }
        return at;
    }

    /** Returns how far a token that starts here may reach. */
    final int reach(int at) {
        return Math.min(in.limit, at + TextWindow.TOKEN_UNITS);
    }
}
