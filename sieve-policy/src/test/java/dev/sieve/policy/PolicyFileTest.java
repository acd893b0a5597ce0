package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            detects: all => has no key 'detects'
            detect: [email, mail] => there is no detector 'mail'
            detect: [] => detect is empty
            detect: => detect is empty
            prose: true => prose is given twice
            keywords: {words: [a], scope: block} => there is no scope 'block'
            keywords: {scope: line} => needs words or a file
            keywords: {words: ['***']} => no letter or digit
            keywords: {file: no-such-file.txt} => cannot read the keywords in no-such-file.txt
            patterns: ['(a'] => pattern 1 cannot be used
            patterns: ['(?=a)'] => without look-around
            patterns: ['((a{1000}){1000}){1000}'] => make it too large
            patterns: ['a\\nb'] => within one line
            patterns: ["\\bMRN"] => single quotes
            patterns: ["MRN-\\d"] => single quotes
            csv: {public: [a], secret: [b]} => either public or secret
            csv: {columns: [a]} => has no key 'columns'
            csv: [{public: [a]}, {public: [b]}] => would never apply
            json: {secret: [name]} => must start with $
            json: {secret: ['$.a[?(@.b)]']} => are understood
            json: {public: ['$.a[0]']} => use [*]
            xml: {secret: ['a[1]']} => are understood
            xml: {secret: [@ssn]} => single quotes
            documents: {images: yes} => either public or secret
            keywords: *words => aliases are not followed
            --- {detect: all} => a second policy
            """)
    void aWrongPolicyIsRefusedWithItsLine(String line, String cause) {
        SieveException refusal = catchThrowableOfType(
                SieveException.class, () -> Policy.parse("# Exports\nprose: true\n" + line + "\n"));
        assertThat(refusal)
                .hasMessageStartingWith("the policy, line 3: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
        assertThat(refusal.kind()).isEqualTo(SieveException.Kind.USAGE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "{}", "prose: false", "documents: {images: public}", "all"})
    void aPolicyThatMarksNothingIsRefused(String text) {
        assertThatThrownBy(() -> Policy.parse(text))
                .isInstanceOf(SieveException.class)
                .hasMessageContaining("line 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "windows-1250", "UTF-16LE"})
    void keywordsInAnEncodingThatNothingNamesAreRefused(String name) throws IOException {
        Files.writeString(folder.resolve("words.txt"), "Müller\r\n", Charset.forName(name));
        Path file = Files.writeString(folder.resolve("p.yaml"), "keywords: {file: words.txt}");
        assertThatThrownBy(() -> Policy.load(file)).hasMessageContainingAll("words.txt", "save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void readsFilesAsEditorsSaveThem(String name) throws IOException {
        Charset charset = Charset.forName(name);
        String mark = "\ufeff";
        Files.writeString(
                folder.resolve("words.txt"), mark + "Müller\r\n\r\n# and a comment\r\n \"Ann Lee\";Bo \r\n", charset);
        Path file = Files.writeString(
                folder.resolve("p.yaml"),
                mark + "keywords:\r\n  file: words.txt\r\n  words: [Zoë, no, 007]\r\n",
                charset);
        String shown = "⟦Müller⟧ and a comment ⟦Ann Lee⟧ ⟦Bo⟧ ⟦Zoë⟧ ⟦no⟧ ⟦007⟧ 7";
        assertThat(Marks.of(Policy.load(file), "a.txt", Marks.unmarked(shown).getBytes(UTF_8))
                        .shown(UTF_8))
                .isEqualTo(shown);
    }

    @Test
    void readsJsonIndentedWithTabs() {
        Marks.expect("{\n\t\"detect\": [\"email\"]\n}", "a.txt", "to ⟦a@b.org⟧");
    }

    @Test
    void namesWhatCannotBeLoaded() throws IOException {
        Path large = Files.writeString(folder.resolve("large.yaml"), "#".repeat(2 << 20));
        assertThatThrownBy(() -> Policy.load(large)).hasMessageContaining("larger than 1 MiB");
        assertThatThrownBy(() -> Policy.load(folder.resolve("none.yaml"))).hasMessageContaining("none.yaml");
        assertThatThrownBy(() -> Policy.builtin("all")).hasMessageContaining("builtin:pii");
    }
}
