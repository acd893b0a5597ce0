package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.SecretNames.Stem;
import dev.sieve.policy.internal.find.SecretNames.Strength;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Limits;

/** A name that announces a secret. Its closing quotes, brackets or stars reach to {@code closed}. */
record Name(int start, int end, int closed, Stem stem) {
    static final int NAME = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT;
    static final int MAX_NAME_BYTES = 64;
    /** How far from the name its value may start, among other keys or columns. */
    static final int MAX_ENTRY_BYTES = 256;
    /** How far a tag that may be no markup is followed, and how much of a hidden value's end is searched for names. */
    static final int MAX_BLOCK_BYTES = Limits.REACH_BYTES / 2;
    /** In place of where a value starts, if the name has none. */
    static final int NONE = -1;

    boolean isQuoted() {
        return closed > end;
    }

    /** What may stand around the sign after it. */
    int gap() {
        return isQuoted() ? Ascii.SPACE : Ascii.BLANK;
    }

    boolean isAtLeast(Strength strength) {
        return stem.strength().compareTo(strength) >= 0;
    }
}
