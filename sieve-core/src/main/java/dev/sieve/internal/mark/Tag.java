package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Locale;

/** One tag, matched in either letter case. The search looks only for its anchor: its rarest character. */
final class Tag {
    static final int MAX_LENGTH = 64;

    /** Rarest first. Characters that markup escapes come last, since few escapes of an anchor are looked for. */
    private static final String BY_RARITY = "$^~`|@!*?+=[]{}_:;()zqjxkvbywgpfmucdlhrsnioate9876543210#%-,.'\"&<>\\/ ";

    private final String text;
    private final byte[] lowerCase;
    private final int anchorIndex;

    // A short tag as a little-endian word: its bytes, their letters' case bits, and the bytes that count.
    private final long word;
    private final long caseBits;
    private final long mask;

    Tag(String text) {
        boolean printable = text.equals(text.strip());
        for (int i = 0; i < text.length(); i++) printable &= text.charAt(i) >= ' ' && text.charAt(i) <= '~';
        if (!printable || text.isEmpty() || text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "a tag is 1 to " + MAX_LENGTH + " printable ASCII characters, with no space at either end");
        }
        this.text = text;
        lowerCase = text.toLowerCase(Locale.ROOT).getBytes(US_ASCII);
        // An inner character survives the loss of a bracket.
        int edge = lowerCase.length > 2 ? 1 : 0;
        int rarest = edge;
        for (int i = edge; i < lowerCase.length - edge; i++) {
            if (BY_RARITY.indexOf(lowerCase[i]) < BY_RARITY.indexOf(lowerCase[rarest])) rarest = i;
        }
        anchorIndex = rarest;

        long bytes = 0;
        long letters = 0;
        for (int i = Math.min(lowerCase.length, Long.BYTES) - 1; i >= 0; i--) {
            bytes = (bytes << Byte.SIZE) | lowerCase[i];
            letters = (letters << Byte.SIZE) | (Character.isLetter(lowerCase[i]) ? 'a' - 'A' : 0);
        }
        word = bytes;
        caseBits = letters;
        mask = lowerCase.length > Long.BYTES ? 0 : -1L >>> (Long.SIZE - lowerCase.length * Byte.SIZE);
    }

    String text() {
        return text;
    }

    int length() {
        return lowerCase.length;
    }

    byte anchor() {
        return lowerCase[anchorIndex];
    }

    int anchorIndex() {
        return anchorIndex;
    }

    boolean contains(Tag other) {
        return text.toLowerCase(Locale.ROOT).contains(other.text.toLowerCase(Locale.ROOT));
    }

    /** Returns where the tag starts if its anchor is at {@code at}. */
    int startFor(CodeUnits in, int at) {
        return at - anchorIndex * in.unitBytes();
    }

    boolean isAnchoredAt(CodeUnits in, int at) {
        return startsAt(in, startFor(in, at));
    }

    /** Says whether the character at {@code at} is any part of this tag. */
    boolean covers(CodeUnits in, int at) {
        int unit = in.lowerCaseAt(at);
        for (int i = 0; i < lowerCase.length; i++) {
            if (lowerCase[i] == unit && startsAt(in, at - i * in.unitBytes())) return true;
        }
        return false;
    }

    private boolean startsAt(CodeUnits in, int start) {
        if (mask != 0 && in.encoding() == Encoding.NARROW && start >= 0 && start <= in.limit() - Long.BYTES) {
            return ((in.buffer().getLongLE(start) | caseBits) & mask) == word;
        }
        for (int i = 0; i < lowerCase.length; i++) {
            if (in.lowerCaseAt(start + i * in.unitBytes()) != lowerCase[i]) return false;
        }
        return true;
    }
}
