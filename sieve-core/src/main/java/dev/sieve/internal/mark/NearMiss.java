package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.text.RawText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Recognises what was meant to be a tag and is not: one with spaces or slashes in it, with characters escaped for
 * HTML, JSON or a URL, with other brackets, or with one bracket missing. A false alarm only sends a file over TLS.
 */
final class NearMiss {
    /** How far from the anchor a near miss may reach. */
    static final int REACH_UNITS = 256;

    static final int NO_MATCH = Integer.MIN_VALUE;

    private static final String FILLER = " \t\r\n/\\";
    /** No-break and zero-width spaces, which word processors put in. */
    private static final List<String> WIDE_FILLER = List.of("\u00a0", "\u200b", "\u202f", "&nbsp;");

    private static final List<String> LEFT_LOOKALIKES = List.of("[", "(", "{", "\uff1c", "\u2039", "\u00ab");
    private static final List<String> RIGHT_LOOKALIKES = List.of("]", ")", "}", "\uff1e", "\u203a", "\u00bb");

    private final Encoding encoding;
    private final int anchor;
    private final int anchorIndex;
    private final String letters;
    private final boolean bracketed;
    private final List<Spellings> spellings = new ArrayList<>();
    private final Spellings filler;
    private final Spellings leftLookalikes;
    private final Spellings rightLookalikes;

    NearMiss(Tag tag, Encoding encoding) {
        this.encoding = encoding;
        String lowerCase = tag.text().toLowerCase(Locale.ROOT);
        letters = withoutFiller(lowerCase);
        anchor = tag.anchor();
        anchorIndex = withoutFiller(lowerCase.substring(0, tag.anchorIndex())).length();
        bracketed = anchorIndex > 0
                && anchorIndex < letters.length() - 1
                && letters.length() >= 4
                && !Character.isLetterOrDigit(letters.charAt(0))
                && !Character.isLetterOrDigit(letters.charAt(letters.length() - 1));
        for (int i = 0; i < letters.length(); i++) spellings.add(new Spellings(escapes(letters.charAt(i)), encoding));
        List<String> fillers = new ArrayList<>(WIDE_FILLER);
        for (int i = 0; i < FILLER.length(); i++) fillers.add(FILLER.substring(i, i + 1));
        filler = new Spellings(fillers, encoding);
        leftLookalikes = new Spellings(LEFT_LOOKALIKES, encoding);
        rightLookalikes = new Spellings(RIGHT_LOOKALIKES, encoding);
    }

    /** Returns where a near miss with its anchor at {@code at} starts, or {@link #NO_MATCH}. */
    int startAround(CodeUnits text, int at) {
        return text.lowerCaseAt(at) == anchor ? startAround(text, at, at) : NO_MATCH;
    }

    /** As {@link #startAround}, for an anchor that is itself escaped, in a spelling that starts at {@code at}. */
    int startAroundEscape(CodeUnits text, int at) {
        if (FILLER.indexOf(anchor) >= 0) return NO_MATCH;
        int units = spellings.get(anchorIndex).unitsAt(text, at, 1);
        return units > 1 ? startAround(text, at, at + (units - 1) * encoding.unitBytes()) : NO_MATCH;
    }

    private int startAround(CodeUnits text, int at, int anchorEnd) {
        if (letters.length() < 2 || FILLER.indexOf(anchor) >= 0) return NO_MATCH;
        int edge = bracketed ? 1 : 0;
        int right = anchorEnd;
        for (int i = anchorIndex + 1; i < letters.length() - edge && right != NO_MATCH; i++) {
            right = step(text, at, right, 1, spellings.get(i));
        }
        if (right == NO_MATCH) return NO_MATCH;
        int left = at;
        for (int i = anchorIndex - 1; i >= edge && left != NO_MATCH; i--) {
            left = step(text, at, left, -1, spellings.get(i));
        }
        if (left == NO_MATCH || !bracketed) return left;

        int opening = step(text, at, left, -1, spellings.get(0));
        if (opening != NO_MATCH) return opening;
        if (step(text, at, right, 1, spellings.get(letters.length() - 1)) != NO_MATCH) return left;
        return step(text, at, right, 1, rightLookalikes) == NO_MATCH
                ? NO_MATCH
                : step(text, at, left, -1, leftLookalikes);
    }

    /** Says whether this tag, or a near miss of it, can have a byte straight after its anchor. */
    boolean mayContinueWith(int next) {
        int after = anchorIndex + 1;
        if (after >= letters.length() - (bracketed ? 1 : 0) || FILLER.indexOf(anchor) >= 0) return true;
        int unit = CodeUnits.lowerCase(next);
        return spellings.get(after).edges[unit] || filler.edges[unit];
    }

    /** Moves from the unit at {@code from} over any filler and one wanted spelling; returns its farthest unit. */
    private int step(CodeUnits text, int origin, int from, int direction, Spellings wanted) {
        int stride = direction * encoding.unitBytes();
        int reachBytes = (REACH_UNITS - Spellings.MAX_UNITS) * encoding.unitBytes();
        int at = from;
        while (Math.abs(at - origin) < reachBytes) {
            int units = wanted.unitsAt(text, at + stride, direction);
            if (units > 0) return at + units * stride;
            units = filler.unitsAt(text, at + stride, direction);
            if (units == 0) break;
            at += units * stride;
        }
        return NO_MATCH;
    }

    private static List<String> escapes(char c) {
        if (Character.isLetterOrDigit(c)) return List.of(String.valueOf(c));
        String hex = Integer.toHexString(c);
        int decimal = c;
        List<String> forms = new ArrayList<>(List.of("&#" + decimal + ";", "&#0" + decimal + ";", "&#x" + hex + ";"));
        forms.addAll(List.of("\\" + "u00" + hex, "\\x" + hex, "%" + hex, "=" + hex));
        if (c == '<') forms.addAll(List.of("&lt;", "&amp;lt;"));
        if (c == '>') forms.addAll(List.of("&gt;", "&amp;gt;"));
        if (c == '"') forms.add("&quot;");
        if (c == '&') forms.add("&amp;");
        forms.add(String.valueOf(c));
        return forms;
    }

    private static String withoutFiller(String text) {
        return text.replace(" ", "").replace("/", "").replace("\\", "");
    }

    /** Some ways to write one character, as code units. */
    private static final class Spellings {
        static final int MAX_UNITS = 10;

        private final List<String> forms = new ArrayList<>();

        /** By the low byte of a unit, whether some form starts or ends with it. Most suspicions end here. */
        private final boolean[] edges = new boolean[256];

        Spellings(List<String> texts, Encoding encoding) {
            for (String text : texts) {
                forms.add(text);
                if (encoding == Encoding.NARROW && !RawText.isAscii(text)) {
                    forms.add(new String(text.getBytes(UTF_8), ISO_8859_1));
                }
            }
            for (String form : forms) {
                edges[form.charAt(0) & 0xff] = true;
                edges[form.charAt(form.length() - 1) & 0xff] = true;
            }
        }

        /** Returns the length of the first form that extends from {@code at} in a direction, or 0. */
        int unitsAt(CodeUnits text, int at, int direction) {
            if (!edges[text.lowerCaseAt(at) & 0xff]) return 0;
            int stride = direction * text.unitBytes();
            for (String form : forms) {
                int last = form.length() - 1;
                int i = 0;
                while (i <= last && text.lowerCaseAt(at + i * stride) == form.charAt(direction > 0 ? i : last - i)) i++;
                if (i > last) return i;
            }
            return 0;
        }
    }
}
