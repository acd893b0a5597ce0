package dev.sieve.policy.internal.find;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** Ordinary English words. The list comes from SCOWL and WordNet; see words/make.py and META-INF/NOTICE-words.txt. */
final class Lexicon {
    enum Kind {
        /** A name, a number, a code, a telling word or an unknown one. */
        SECRET,
        /** An article, a pronoun and the like. */
        GRAMMAR,
        /** Mostly a noun or an adjective, so it may be part of a name or a quantity. */
        NOUN,
        OTHER
    }

    private static final String GRAMMAR_WORDS = """
            a about above across after again against all along already also although always am among an and another any
            anyone anything are around as at be because been before behind being below between both but by can cannot
            could did do does done down during each either even ever every everyone everything few for from further had
            has have having he hello her here hers herself hi him himself his how however i if in instead into is it its
            itself just least less many me meanwhile might more moreover most much must my myself neither never
            nevertheless no nobody none nor not nothing now of off often on only onto or other others otherwise our ours
            out over perhaps please quite rather really same several shall she should since so some someone something
            sometimes still such than thank thanks that the their theirs them themselves then there therefore these they
            this those though through thus to too toward towards under unless until up upon us very was we well were
            what whatever when whenever where whereas whether which while who whom whose why will with within without
            would yes yet you your yours yourself""";

    private static final String NUMBERS_AND_MONTHS = """
            zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
            seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand
            thousands million millions billion dozen march may august""";

    /** Words for a person's race, ethnicity, origin, marital status, sexuality or belief that WordNet files elsewhere. */
    private static final String TELLING_WORDS = """
            aboriginal aborigine aborigines ancestry black blacks brown caste castes clan clans colored coloreds coloured
            coloureds complexion descent ethnic ethnics foreigner foreigners immigrant immigrants indigenous interracial
            islander islanders migrant migrants minorities minority mixed native natives nomad nomads
            refugee refugees skinned traveller travellers tribal tribe tribes white
            alimony annulled annulment bachelor bachelors betrothal bigamy boyfriend divorce divorced divorces divorcing
            engaged groom marital marriage marriages married marries marry marrying matrimonial matrimony monogamous
            partnered polygamous polygamy separated separation single singles unmarried wed wedded wedding weddings
            wedlock weds widowed widower widowers widowing
            atheist atheists bisexual gays heterosexual heterosexuals homosexual homosexuality homosexuals lesbian
            lesbians orthodox pagan pregnancies pregnancy pregnant queer""";

    private static final int MIN_DERIVED_LETTERS = 10;
    private static final Map<String, Kind> KINDS = load();

    private Lexicon() {}

    static Kind kindOf(String word) {
        Kind kind = KINDS.get(word);
        return kind != null ? kind : isDerivedAdverb(word) ? Kind.OTHER : Kind.SECRET;
    }

    /** English makes an adverb of any adjective, so no list has them all. A short one could be a name, as Curly is. */
    private static boolean isDerivedAdverb(String word) {
        if (word.length() < MIN_DERIVED_LETTERS || !word.endsWith("ly")) return false;
        int end = word.length() - (word.endsWith("ically") ? "ally" : "ly").length();
        return KINDS.get(word.substring(word.startsWith("un") ? 2 : 0, end)) == Kind.NOUN;
    }

    /** Says whether a word, given in lower case, is also a name when it has a capital. */
    static boolean isAlsoName(String word) {
        return KINDS.containsKey(word + "^");
    }

    private static Map<String, Kind> load() {
        Map<String, Kind> kinds = new HashMap<>(1 << 16);
        try (InputStream list = requireNonNull(Lexicon.class.getResourceAsStream("words.txt"))) {
            new String(list.readAllBytes(), US_ASCII).lines().forEach(line -> {
                boolean noun = line.endsWith("*");
                kinds.put(noun ? line.substring(0, line.length() - 1) : line, noun ? Kind.NOUN : Kind.OTHER);
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String word : GRAMMAR_WORDS.split("\\s", -1)) kinds.put(word, Kind.GRAMMAR);
        for (String word : NUMBERS_AND_MONTHS.split("\\s", -1)) kinds.remove(word);
        for (String word : TELLING_WORDS.split("\\s", -1)) kinds.remove(word);
        return kinds;
    }
}
