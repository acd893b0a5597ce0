package dev.sieve.internal.mark;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules for the default tags, the slow and obvious way: a whole string and a regular expression.
 *
 * @param secret the secret characters
 * @param faultAt the index of the first fault, or -1
 */
record Oracle(BitSet secret, int faultAt) {
    private static final String GAP = "[ \t\r\n/\\\\]*";
    private static final String CORE = "\\$" + GAP + "[se]";
    private static final Pattern TOKEN = Pattern.compile(
            String.join(
                    "|",
                    "(?<open><\\$s>)",
                    "(?<close><\\$e>)",
                    "\\x00",
                    "(<|&lt;)" + GAP + CORE,
                    CORE + GAP + "(>|&gt;)",
                    "[\\[({]" + GAP + CORE + GAP + "[\\])}]"),
            Pattern.CASE_INSENSITIVE);

    static Oracle of(String text) {
        BitSet secret = new BitSet();
        int openedAt = -1;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            if (token.group("open") != null && openedAt < 0) {
                openedAt = token.start();
            } else if (token.group("close") != null && openedAt >= 0) {
                secret.set(openedAt, token.end());
                openedAt = -1;
            } else {
                return whollySecret(text, token.start());
            }
        }
        return openedAt >= 0 || secret.isEmpty() ? whollySecret(text, openedAt) : new Oracle(secret, -1);
    }

    private static Oracle whollySecret(String text, int faultAt) {
        BitSet all = new BitSet();
        all.set(0, text.length());
        return new Oracle(all, faultAt);
    }

    static String position(String text, int index) {
        String[] lines = text.substring(0, index).split("\r\n|\r|\n", -1);
        String last = lines[lines.length - 1];
        return "line " + lines.length + ", column " + (1 + last.codePointCount(0, last.length()));
    }
}
