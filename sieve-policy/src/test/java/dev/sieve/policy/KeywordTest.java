package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeywordTest {
    private static final String WORDS = "keywords: [Bluefinch, Project Nightjar, Müller, Straße, HIV, Иванов]";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Status of (⟦Bluefinch⟧): late. \"⟦BLUEFINCH⟧\", *⟦bluefinch⟧*, ⟦Bluefinch⟧'s, x_⟦bluefinch⟧_v2",
                "The ⟦Bluefinches⟧ and ⟦myBluefinch2⟧ flew",
                "a ⟦Blue-\nfinch⟧ and a ⟦Blue\u00adfinch⟧ and a ⟦Blueﬁnch⟧",
                "on ⟦project\r\n   NIGHTJAR⟧, ⟦Project_Nightjar⟧ and ⟦ProjectNightjar⟧, not the project",
                "⟦MÜLLER⟧, ⟦Mu\u0308ller⟧, ⟦Muller⟧, ⟦STRASSE⟧, ⟦ИВАНОВУ⟧",
                "Hi, Victor has no ⟦H.I.V⟧.",
                "⟦M\\u00fcller⟧, ⟦M&uuml;ller⟧, ⟦M%C3%BCller⟧, ⟦&#66;luefinch⟧, ⟦Project\\nNightjar⟧",
                "<a>⟦Blue<!-- x -->fin<![CDATA[ch]]></a>⟧"
            })
    void findsAWordHoweverItIsWritten(String shown) {
        Marks.expect(WORDS, "a.txt", shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE"})
    void findsAWordInEveryEncoding(String name) {
        Charset charset = Charset.forName(name);
        for (String mark : name.startsWith("UTF") ? List.of("", "\ufeff") : List.of("")) {
            String shown = mark + "An € für ⟦Müller⟧ in der ⟦Straße⟧.\r\n";
            assertThat(Marks.of(WORDS, "a.txt", Marks.unmarked(shown).getBytes(charset))
                            .shown(charset))
                    .isEqualTo(shown);
        }
    }

    @Test
    void aCommentInCodeEndsNoChapter() {
        Marks.expect(
                "keywords: {words: Bluefinch, scope: chapter}",
                "a.md",
                "⟦# One\nBluefinch\n```sh\n# a comment\n```\nthe plan⟧\n# Two\n");
    }

    @Test
    void isFoundInOctalAndInAHyphenatedPlural() {
        Marks.expect("keywords: [Müller, Bluefinch]", "a.txt", "⟦M\\303\\274ller⟧ and ⟦Blue-\nfinches⟧");
    }

    @Test
    void anotherEncodingIsInDoubt() {
        Marks.of(WORDS, "a.txt", "a\nИванов".getBytes(Charset.forName("windows-1251")))
                .assertAllSecret("line 2 is not in UTF-8");
        Marks.of(WORDS, "a.txt", "Müller".getBytes(Charset.forName("IBM850")))
                .assertAllSecret("line 1 is not in UTF-8");
    }

    @Test
    void narrowTextAppendedToUtf16IsInDoubt() {
        Charset wide = Charset.forName("UTF-16LE");
        String start = new String("\ufeffIt starts ──────── ひらがなとカタカナ 東京\r\n".getBytes(wide), ISO_8859_1);
        assertThat(Marks.of(WORDS, "a.log", start.getBytes(ISO_8859_1)).secret().isEmpty())
                .isTrue();
        Marks.of(WORDS, "a.log", (start + "Bluefinch!\r\n").getBytes(ISO_8859_1))
                .assertAllSecret("mixes them");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keywords: Bluefinch, Nightjar", "keywords:\n  words: |\n    Bluefinch\n    Nightjar"})
    void aListWithoutBracketsIsRefused(String policy) {
        assertThatThrownBy(() -> Policy.parse(policy))
                .hasMessageContaining("without brackets")
                .hasMessageNotContaining("Bluefinch");
    }

    static Stream<org.junit.jupiter.params.provider.Arguments> scopes() {
        return Map.of(
                        "sentence", "It rained. ⟦Then Dr. Lee, e.g. Ann, saw\nBluefinch v1.2 fail!⟧ It was late.",
                        "line", "one\r\n⟦two Bluefinch two⟧\r\nthree",
                        "paragraph", "one\n\n⟦two\nBluefinch\ntwo⟧\n \nthree",
                        "page", "one\f⟦two\n\nBluefinch\n⟧\fthree",
                        "chapter", "# One\none\n⟦# Two\n## More\nBluefinch, see\nchapter 4⟧\n\nChapter 3\nthree",
                        "document", "⟦one\f\n# Two\nBluefinch\n⟧")
                .entrySet()
                .stream()
                .map(scope -> org.junit.jupiter.params.provider.Arguments.of(scope.getKey(), scope.getValue()));
    }

    @ParameterizedTest
    @MethodSource("scopes")
    void widensToTheScope(String scope, String shown) {
        String policy = "keywords: {words: [Bluefinch], scope: " + scope + "}";
        Marks.expect(policy, "a.txt", shown);
        Marks.expect(policy, "a.txt", Marks.unmarked(shown).replace("Bluefinch", "nothing"));
    }

    @Test
    void agreesWithAPlainSearchForOverlappingWords() {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            List<String> words = Stream.generate(() -> letters(random, 2 + random.nextInt(4)))
                    .limit(4)
                    .toList();
            List<String> text =
                    Stream.generate(() -> letters(random, 7)).limit(20).toList();
            Marks marks = Marks.of("keywords: " + words, "a.txt", String.join(" ", text));
            for (int i = 0; i < text.size(); i++) {
                assertThat(marks.covers(8 * i, 8 * i + 7))
                        .as("%s in %s", words, text.get(i))
                        .isEqualTo(words.stream().anyMatch(text.get(i)::contains));
            }
        }
    }

    @Test
    void patternsMatchWithinLinesAndThroughEscapes() {
        Marks.expect(
                "patterns: ['MRN-\\d{7}', '^é\\w+$']",
                "a.txt", "😀 é ⟦MRN-1234567⟧8 MRN-12\r\n⟦éa⟧\r\n⟦MRN\\u002d1234567⟧");
    }

    @Test
    void patternsThatWouldBacktrackOrRescanStillEnd() {
        Marks.expect("patterns: ['(a+)+b']", "a.txt", "a".repeat(50_000));
        // Each of these matches reads to the line's end, so the line is given up.
        Marks.expect("patterns: ['a.*b|a']", "a.txt", "⟦" + "a ".repeat(5000) + "⟧\nx");
    }

    private static String letters(Random random, int length) {
        return random.ints(length, 'a', 'd').mapToObj(Character::toString).collect(Collectors.joining());
    }
}
