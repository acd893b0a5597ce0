package dev.sieve.policy.internal.text;

import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Spells characters so that case, accents, ligatures and width make no difference. */
public final class Folding {
    /** Filled on demand. A race only does the same work twice. */
    private static final @Nullable String[] FOLDED = new String[Character.MAX_VALUE + 1];

    private static final String UNSPLIT_LETTERS = "øłđħ";
    private static final String THEIR_BASES = "oldh";

    private Folding() {}

    /** Returns the letters and digits that a character stands for: none for punctuation, spaces and accents. */
    public static String of(int codePoint) {
        if (codePoint >= FOLDED.length) return fold(codePoint);
        String folded = FOLDED[codePoint];
        if (folded == null) {
            folded = fold(codePoint);
            FOLDED[codePoint] = folded;
        }
        return folded;
    }

    /** Says whether a character belongs to the letter before it or cannot be seen, and so parts no word. */
    public static boolean isSilent(int codePoint) {
        int type = Character.getType(codePoint);
        return type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK
                || type == Character.FORMAT;
    }

    private static String fold(int codePoint) {
        if (!Character.isLetterOrDigit(codePoint)) return "";
        String split = Normalizer.normalize(Character.toString(codePoint), Normalizer.Form.NFKD);
        StringBuilder out = new StringBuilder();
        split.toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(c -> {
                    int unsplit = UNSPLIT_LETTERS.indexOf(c);
                    out.appendCodePoint(unsplit < 0 ? c : THEIR_BASES.charAt(unsplit));
                });
        return out.toString();
    }
}
