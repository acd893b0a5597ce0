package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.internal.file.Suggestion;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
    private static final String SECRET = "csv: {secret: [Full Name]}";
    private static final String PUBLIC = "csv: {public: [qty, price]}";

    @Test
    void aColumnThatIsNotListedAsPublicIsSecretWithItsName() {
        Marks.expect(PUBLIC, "a.csv", "⟦name,new⟧,qty,price\n⟦Ilse,x⟧,3,4.50\n");
    }

    @Test
    void rulesAboutContentApplyInsidePublicFields() {
        Marks.expect(
                "{csv: {public: [note]}, detect: email, keywords: Bluefinch}",
                "a.csv",
                "⟦id⟧,note\n⟦7⟧,ask ⟦a@b.org⟧ about ⟦Bluefinch⟧\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qty,Full Name\n3,⟦Ilse Varga⟧\n",
                "qty;Full Name\r\n3,5;⟦Varga, Ilse⟧\r\n",
                "qty\tFull Name\r3\t⟦Ilse⟧\r",
                "qty|Full Name\n3|⟦Ilse⟧",
                "\ufeffFull Name,qty\n⟦Ilse⟧,3\n",
                "qty, FULL  NAME \n3,⟦ \"Varga, Ilse\" ⟧\n",
                "\"qty\",\"full_name\"\n\"3\",⟦\"Ilse \"\"I\"\"\r\nVarga\"⟧\n",
                "⟦Orders of \"May, 2024\n\n⟧qty,Full Name\n3,⟦Ilse⟧\n",
                "⟦sep=;\nOrders;\n⟧qty;Full Name\n3;⟦Ilse⟧\n",
                "qty,Full Name\n\n5\" disk,⟦Ilse⟧\n\n\n",
                "Full Name\n⟦Ilse⟧\n",
                "⟦Full Name\n⟧qty,Full Name\n3,⟦Ilse⟧\n",
                "qty,Full Name,Full Name\n3,⟦Ilse,Varga⟧\n",
                "qty,Full Name\n3,⟦Ilse⟧\nqty,⟦Full Name⟧\n4,⟦Ann⟧\n"
            })
    void readsTablesAsPeopleSaveThem(String shown) {
        for (String name : List.of("a.csv", "export.txt", ""))
            assertThat(Marks.expect(SECRET, name, shown).notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "windows-1252"})
    void readsOtherEncodings(String name) {
        Charset charset = Charset.forName(name);
        String shown = (name.startsWith("UTF") ? "\ufeff" : "") + "Größe\tPrénom\r\n3 €\t⟦Zoë⟧\r\n";
        assertThat(Marks.of(
                                "csv: {secret: [PRÉNOM]}",
                                "a.txt",
                                Marks.unmarked(shown).getBytes(charset))
                        .shown(charset))
                .isEqualTo(shown);
    }

    @Test
    void aMissingColumnMakesTheFileSecret() {
        Marks.of(SECRET, "a.csv", "Name,qty\nIlse,3\n").assertAllSecret("no column named Full Name");
        Marks.of(PUBLIC, "a.csv", "name,qty\nIlse,3\n").assertAllSecret("no column named price");
        Marks.of(SECRET + "\ndetect: all", "", "Ilse,3\nAnn,4\n").assertAllSecret("no column named Full Name");
    }

    @Test
    void aRowThatDoesNotFitIsSecret() {
        Marks.expect(SECRET, "a.csv", "Full Name,qty\n⟦Ann⟧,1\n⟦Varga, Ilse,3⟧\n⟦Bo⟧\n⟦Apt 4, Cy⟧\n⟦Di⟧,2\n")
                .assertWarns("line 3: a row has 3 fields where the header has 2");
    }

    @Test
    void whatPutsLaterRowsInDoubtMakesTheRestSecret() {
        Marks.of(SECRET, "a.csv", "Full Name,qty\nAnn,1\nBo,\"2\n").assertAllSecret("line 3: a quote is not closed");
        String start = "Full Name,qty\n" + "⟦Ann⟧,1\n".repeat(41);
        Marks.expect(SECRET, "a.csv", start + "⟦Bo,\"2\nCy,3\n⟧").assertWarns("line 43: a quote is not closed");
        Marks.expect(SECRET, "a.csv", start + "⟦Bo,\"2\n\"Cy\",3\n⟧").assertWarns("text follows a closing quote");
        Marks.expect(SECRET, "a.csv", start + "\n⟦Staff 2024\nid,who\n1,Cy\n⟧").assertWarns("line 44");
        Marks.expect(SECRET, "a.csv", start + "⟦Bo⟧,2\n".repeat(50) + "⟦qty,Full Name\n3,Cy\n⟧")
                .assertWarns("another header");
        Marks.expect(SECRET, "a.csv", start + "⟦Bo," + "x".repeat(300_000) + "\nCy,3\n⟧")
                .assertWarns("longer than 256 KiB");
    }

    @Test
    void aLaterHeaderIsKnownWhateverItsFirstColumn() {
        String start = "Full Name,qty,price\n" + "⟦Bo⟧,2,3\n".repeat(50);
        Marks.expect(SECRET, "a.csv", start + "⟦id, \"FullName\",QTY\n1,Cy,3\n⟧")
                .assertWarns("line 52: another header");
    }

    @Test
    void aTitleThatLooksLikeTheHeaderMakesTheFileSecret() {
        Marks.of(SECRET, "a.csv", "Full Name,Ilse Varga,\nPrinted,today,\nid,Full Name,qty\n1,Cy,3\n")
                .assertAllSecret("line 3: another header");
        Marks.of("csv: {public: status}", "a.csv", "status,final\nwho,status\nCy,open\n")
                .assertAllSecret("line 2: another header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ",\n", "\"\",\"\"\r\n\r\n"})
    void aHeadingAfterAGapStartsAnotherTable(String gap) {
        String start = "Full Name,qty\n" + "Bo,2\n".repeat(50) + gap;
        Marks marks = Marks.of(SECRET, "a.csv", start + "role,who\nnurse,Cy\n");
        assertThat(marks.clear()).contains("qty", ",2").doesNotContain("Cy");
        marks.assertWarns("another table");
        assertThat(Marks.of(SECRET, "a.csv", start + "Cy,3\n" + gap + start).notes())
                .isEmpty();
    }

    @Test
    void aRowSwallowedByStrayQuotesIsSecret() {
        Marks.expect(SECRET, "a.csv", "Full Name,qty\n⟦Ann,\"5 inch\nBo,7\"⟧\n⟦Cy⟧,1\n")
                .assertWarns("swallowed");
    }

    @Test
    void aColumnOfPasswordsIsSecretThoughNoRuleNamesIt() {
        Marks.expect(SECRET + "\ndetect: secrets", "a.csv", "Full Name,qty,API key\n⟦Ann⟧,1,⟦hunter2⟧\n");
    }

    @Test
    void aDraftKeepsAColumnOfPasswordsSecret() throws IOException {
        byte[] table = ("pwd,qty\n" + "changeme,1\n".repeat(9)).getBytes(UTF_8);
        assertThat(Suggestion.draft(Marks.file("a.csv", table), "a.csv")).contains("# - \"pwd\"");
    }

    @Test
    void readsAWideTable() {
        String columns = "a,".repeat(100);
        Marks.expect(SECRET, "a.csv", columns + "Full Name,b\n" + (",".repeat(100) + "⟦Ann⟧,1\n").repeat(3));
    }

    @Test
    void twoColumnsWithAPublicNameAreBothSecret() {
        Marks.expect(PUBLIC, "a.csv", "⟦qty,qty⟧,price\n⟦1,2⟧,3\n").assertWarns("two columns are named qty");
    }

    @Test
    void aRuleCanBeForSomeFilesOnly() {
        String policy = "csv: [{files: 'a*.csv', public: [x]}, {files: [b.csv], public: [y]}]";
        Marks.expect(policy, "a1.csv", "x,⟦y⟧\n1,⟦2⟧\n");
        Marks.expect(policy, "B.CSV", "⟦x⟧,y\n⟦1⟧,2\n");
        Marks.of(policy, "c.csv", "x,y\n1,2\n").assertAllSecret("no csv rule for it");
    }

    @Test
    void aFileThatNoRuleUnderstandsIsSecret() {
        String mixed = PUBLIC + "\ndetect: email";
        Marks.of(PUBLIC, "a.txt", "Dear Ilse\n").assertAllSecret("no rule understands it");
        Marks.of(mixed, "a.txt", "{\"name\": \"Ilse\"}").assertAllSecret("no json rule");
        Marks.of(mixed + "\nothers: secret", "a.txt", "Dear Ilse\n").assertAllSecret("no rule understands it");
        Marks.of("builtin:pii", "a.txt", new byte[] {'a', 0, 0, 1, 2}).assertAllSecret("not text");
        Marks.of("builtin:pii", "a.txt", "{\\rtf1 a}").assertAllSecret("RTF");
        Marks.expect(mixed, "a.log", "[2024-01-02 10:00:00,123] from ⟦a@b.org⟧\n")
                .assertWarns("only the rules about content");
    }
}
