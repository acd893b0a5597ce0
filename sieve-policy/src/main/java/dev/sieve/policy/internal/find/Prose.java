package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.Lexicon.Kind;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Calls everything secret that is not recognisably ordinary English. A secret word takes along the nouns and
 * adjectives that touch it ("14 years", "Erzurum prison"), and the small words that link it to the next.
 */
final class Prose implements Finder {
    private static final String RULE = "prose";
    private static final int MAX_ATTACHED_WORDS = 2;
    private static final int MAX_LINK_WORDS = 2;
    private static final int MAX_GAP_BYTES = 80;
    private static final int LONGEST_ABBREVIATION = 4;
    private static final Set<String> LINKS = Set.of("of", "and", "the", "for", "to", "s");
    private static final Set<String> BEFORE_AMOUNTS = Set.of("between", "approximately");

    @Override
    public void find(Text text, Sink sink) {
        List<Word> words = words(text);
        BitSet secret = new BitSet();
        for (int i = 0; i < words.size(); i++) {
            if (!isSecret(text, words, i)) continue;
            secret.set(firstAttached(text, words, i), lastAttached(text, words, i) + 1);
        }
        for (int i = secret.nextSetBit(0), last = -1; i >= 0; last = i, i = secret.nextSetBit(i + 1)) {
            Word word = words.get(i);
            boolean linked = last >= 0
                    && i - last <= MAX_LINK_WORDS + 1
                    && word.from() - words.get(last).to() <= MAX_GAP_BYTES
                    && words.subList(last + 1, i).stream().allMatch(between -> LINKS.contains(between.spelling()));
            sink.found(RULE, linked ? words.get(last).end() : word.from(), end(text, word));
        }
    }

    private static List<Word> words(Text text) {
        List<Word> words = new ArrayList<>();
        boolean opensSentence = true;
        for (int from = text.from, to; from < text.to; from = to + 1) {
            to = from;
            while (text.at(to) > ' ') to++;
            Word word = Word.read(text, from, to, opensSentence);
            int last = to > from ? text.at(to - 1) : 0;
            boolean stop = last == '!'
                    || last == '?'
                    || last == ':'
                    || (last == '.' && (word == null || !isAbbreviation(text, word)));
            opensSentence = stop || text.is(to, Ascii.NEWLINE) || (opensSentence && word == null);
            if (word != null) words.add(word);
        }
        return words;
    }

    /** A noun with a capital is ordinary only as a label, or if an ordinary sentence goes on from it. */
    private static boolean isSecret(Text text, List<Word> words, int i) {
        Word word = words.get(i);
        if (word.kind() == Kind.SECRET || !word.capitalised()) return word.kind() == Kind.SECRET;
        if (word.kind() == Kind.OTHER || text.at(word.end()) == ':') return false;
        if (!touchesNext(text, words, i)) return true;
        Word next = words.get(i + 1);
        return next.kind() == Kind.SECRET
                || next.spelling().equals("of")
                || next.spelling().equals("and");
    }

    private static int firstAttached(Text text, List<Word> words, int i) {
        if (i > 0 && BEFORE_AMOUNTS.contains(words.get(i - 1).spelling())) return i - 1;
        int first = i;
        int most = text.is(words.get(i).start(), Ascii.DIGIT) ? 0 : MAX_ATTACHED_WORDS;
        while (i - first < most
                && touchesNext(text, words, first - 1)
                && words.get(first - 1).kind() == Kind.NOUN) first--;
        // "The age of 39" is one fact. Before a name, such a noun only says what is talked about.
        if (text.is(words.get(i).start(), Ascii.UPPER)) return first;
        int of = first > 0 && words.get(first - 1).spelling().equals("the") ? first - 2 : first - 1;
        return of > 0
                        && words.get(of).spelling().equals("of")
                        && words.get(of - 1).kind() == Kind.NOUN
                ? of - 1
                : first;
    }

    private static int lastAttached(Text text, List<Word> words, int i) {
        int last = i;
        while (last - i < MAX_ATTACHED_WORDS && touchesNext(text, words, last)) {
            Word next = words.get(last + 1);
            if (next.kind() != Kind.NOUN
                    && !next.spelling().equals("other")
                    && !next.spelling().equals("s")) break;
            last++;
        }
        return last;
    }

    /** Says whether only a space, and perhaps an apostrophe, parts a word from the next. */
    private static boolean touchesNext(Text text, List<Word> words, int i) {
        if (i < 0 || i + 1 == words.size()) return false;
        int from = words.get(i).end();
        int to = words.get(i + 1).start();
        return to - from <= MAX_GAP_BYTES && text.skip(from, Ascii.BLANK | Ascii.QUOTE | Ascii.HIGH) >= to;
    }

    private static boolean isAbbreviation(Text text, Word word) {
        return word.kind() == Kind.SECRET
                && word.spelling().length() <= LONGEST_ABBREVIATION
                && !text.is(word.end() - 1, Ascii.DIGIT);
    }

    /** Leaves out the punctuation that belongs to the sentence. */
    private static int end(Text text, Word word) {
        int last = text.at(word.to() - 1);
        return ",;:?!".indexOf(last) >= 0 || (last == '.' && !isAbbreviation(text, word)) ? word.to() - 1 : word.to();
    }
}
