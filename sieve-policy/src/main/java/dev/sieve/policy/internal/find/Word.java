package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.Lexicon.Kind;
import dev.sieve.policy.internal.text.Text;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What stands between two spaces, and what kind of word it holds.
 *
 * @param from where it starts, punctuation included
 * @param start where its first letter or digit is
 * @param spelling its letters, in lower case
 * @param capitalised whether it has a capital that only the start of a sentence would excuse
 */
record Word(int from, int start, int end, int to, String spelling, Kind kind, boolean capitalised) {
    private static final int MAX_BYTES = 64;
    private static final Set<String> CONTRACTIONS = Set.of("s", "m", "d", "re", "ve", "ll");
    private static final Set<String> NEGATIONS = Set.of("n't", "can't", "won't");

    /** Returns null if it is all punctuation. */
    static @Nullable Word read(Text text, int from, int to, boolean opensSentence) {
        int start = -1;
        int end = from;
        for (int at = from; at < to; ) {
            int decoded = text.decode(at);
            int c = Text.codePoint(decoded);
            boolean counts = Character.isLetterOrDigit(c) || (c >= 0x80 && !isPunctuation(c));
            if (counts && start < 0) start = at;
            at += Text.length(decoded);
            if (counts) end = at;
        }
        if (start < 0) return null;
        if (end - start > MAX_BYTES) return new Word(from, start, end, to, "", Kind.SECRET, false);
        String written = text.string(start, end).replace('’', '\'');
        String stem = stem(written);
        String spelling = stem.toLowerCase(Locale.ROOT);
        Kind kind = kindOf(stem);
        boolean capitalised = false;
        // With a dot after it, "I" may be an initial.
        if ((stem.equals("I") && text.at(end) != '.') || (start > from && CONTRACTIONS.contains(written)))
            kind = Kind.GRAMMAR;
        else if (opensSentence
                && !stem.equals(spelling)
                && spelling.endsWith(stem.substring(1))
                && (stem.length() > 1 || text.at(end) != '.')) {
            kind = Lexicon.kindOf(spelling);
            capitalised = kind != Kind.GRAMMAR || spelling.equals("will");
            if (capitalised && Lexicon.isAlsoName(spelling)) kind = Kind.SECRET;
        }
        return new Word(from, start, end, to, spelling, kind, capitalised);
    }

    private static String stem(String word) {
        int apostrophe = word.lastIndexOf('\'');
        if (apostrophe < 0) return word;
        if (NEGATIONS.contains(word)) return "not";
        if (word.endsWith("n't")) return word.substring(0, apostrophe - 1);
        return CONTRACTIONS.contains(word.substring(apostrophe + 1)) ? word.substring(0, apostrophe) : word;
    }

    private static Kind kindOf(String word) {
        int hyphen = word.indexOf('-');
        if (hyphen < 0) return Lexicon.kindOf(word);
        return Lexicon.kindOf(word.substring(0, hyphen)) == Kind.SECRET
                ? Kind.SECRET
                : kindOf(word.substring(hyphen + 1));
    }

    /** Knows Latin-1's signs, general punctuation and the byte order mark. */
    private static boolean isPunctuation(int c) {
        return c < 0xc0 || (c >= 0x2000 && c < 0x2070) || c == 0xfeff;
    }
}
