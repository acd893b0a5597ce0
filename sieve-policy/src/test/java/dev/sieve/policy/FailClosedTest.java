package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.internal.file.Suggestion;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rule or a limit cannot judge is secret. */
class FailClosedTest {
    private static final String JSON = "json: {secret: [$.user.name]}";
    private static final String FIRST_RECORD = "{\"user\":{\"name\":1},\"qty\":\"three\"}\n";

    @Test
    void anUneditedDraftLeavesNothingClearAndEachCandidateCanBeSwitchedOn() throws IOException {
        String table = "x7,,qty\n" + "positive,a,3\nnegative,b,4\n".repeat(50);
        String draft = Suggestion.draft(Marks.file("a.csv", table.getBytes(UTF_8)), "a.csv");
        Marks.of(draft, "a.csv", table).assertAllSecret("nothing in it as public");
        assertThat(Marks.of(draft.replace("# - \"qty\"", "- \"qty\""), "a.csv", table)
                        .clear())
                .startsWith(",qty\n,3\n,4\n");
    }

    @Test
    void oneSecretPathThatMatchesNothingHidesTheFile() {
        String policy = "json: {secret: [$.user.name, $.address]}";
        Marks.of(policy, "a.jsonl", FIRST_RECORD.repeat(200_000)).assertAllSecret("nothing in it is at $.address");
        Marks.of("xml: {secret: [name, /r/address]}", "a.xml", "<r><name>a</name><u><address>b</address></u></r>")
                .assertAllSecret("nothing in it is at /r/address");
        assertThat(Marks.of(policy, "a.jsonl", FIRST_RECORD + "{\"address\":2}").clear())
                .contains("three");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"user\":\"{\\\"name\\\": \\\"Oda\\\"}\"}",
                "{\"user\":\"Oda, 9 Fen Way\"}",
                "{\"user\":[\"Oda\"]}",
                "{\"msg\":\"got {\\\"name\\\":\\\"Oda\\\"}\"}",
                "{\"msg\":\"\\u007b\\u0022name\\u0022:\\u0022Oda\\u0022}\"}",
                "{\"msg\":\"{'name': 'Oda'}\"}",
                "{\"msg\":\"User{name=Oda}\"}",
                "{\"msg\":\"\\u003cname\\u003eOda\\u003c/name\\u003e\"}",
                "{\"msg\":\"id,Name\\n1,Oda\"}",
                "{\"msg\":\"/find?id=1&name=Oda\"}",
                "{\"msg\":\"user[name]=Oda\"}",
                "{\"msg\":\"name.given=Oda\"}",
                "{\"msg\":\"q=%7B%22name%22%3A%22Oda%22%7D\"}",
                "{\"msg\":\"eyJuYW1lIjoiOdaIn0=\"}"
            })
    void dataInsideAJsonStringIsSecret(String record) {
        Marks marks = Marks.of(JSON, "a.jsonl", FIRST_RECORD + record + "\n" + FIRST_RECORD);
        assertThat(marks.clear()).doesNotContain("Oda").endsWith("\"three\"}\n");
        marks.assertWarns("line 2: a value may hold JSON");
    }

    @Test
    void dataAtEitherEndOfAVeryLongValueHidesAllOfIt() {
        String padding = "Oda ".repeat(300_000);
        for (String value : List.of(padding + "name=x", "name=x " + padding)) {
            assertThat(Marks.of(JSON, "a.jsonl", FIRST_RECORD + "{\"a\":\"" + value + "\"}")
                            .clear())
                    .isEqualTo("{\"user\":{\"name\":},\"qty\":\"three\"}\n{\"a\":}");
            assertThat(Marks.of("xml: {secret: name}", "a.xml", "<r><name/><a>" + value + "</a>b</r>")
                            .clear())
                    .isEqualTo("<r><name/><a></a>b</r>");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<a><![CDATA[<name>Oda</name>]]></a>",
                "<a>Oda<![CDATA[<name>]]><![CDATA[Oda]]></a>",
                "<a>&lt;name&gt;Oda&lt;/name&gt;</a>",
                "<a>{\"name\": \"Oda\"}</a>",
                "<a b='{&quot;name&quot;:&quot;Oda&quot;}'/>",
                "<a>id;name\n1;Oda</a>"
            })
    void dataInsideXmlTextIsSecret(String element) {
        Marks marks = Marks.of("xml: {secret: name}", "a.xml", "<r><name/>" + element + "<q>three</q></r>");
        assertThat(marks.clear()).doesNotContain("Oda").contains("three");
        marks.assertWarns("a value may hold");
    }

    @Test
    void dataInsideAFieldIsSecretAndOrdinaryTextIsNot() {
        String rows =
                "⟦Ann⟧,⟦\"{\"\"name\"\":\"\"Oda\"\"}\"⟧\n⟦Bo⟧,⟦<h:name a='b'>Oda</h:name>⟧\n⟦Cy⟧,\"at 10:30, 5% < {x}, a name, b\"\n";
        Marks.expect("csv: {secret: name}", "a.csv", "name,more\n" + rows).assertWarns("line 2: a value may hold");
        Marks.expect("csv: {public: more}", "a.csv", "⟦name⟧,more\n" + rows);
    }

    @Test
    void dataInPlainTextIsSecretUnderRulesAboutStructure() {
        for (String data : List.of("{\"user\":{\"name\":\"Oda\"}}", "{\n  \"name\":\n  \"Oda\"\n}", "name=Oda")) {
            Marks.of(JSON + "\ndetect: email", "a.log", "INFO ready\n".repeat(40) + "INFO got " + data + "\n")
                    .assertAllSecret("do not reach into plain text");
        }
    }

    @Test
    void aTableWithItsNamesDownTheSideIsSecret() {
        for (String table : List.of("name,Oda\nqty,3\nname,Bo\nqty,4\n", "-[ RECORD 1 ]-\nname | Oda\nqty  | 3\n"))
            Marks.of("csv: {secret: name}", "a.csv", table).assertAllSecret("down its side");
    }

    @Test
    void aSecretColumnInADocumentHidesIt() throws IOException {
        byte[] file = DocumentTest.office("word/document.xml", "<d><tc><p><t>Full name</t></p></tc></d>");
        Marks.of("{csv: {secret: full_name}, detect: email}", "a.docx", file).assertAllSecret("secret column");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"log\":\"password=Marl\",\"stream\":\"stdout\"}\n{\"log\":\"0wFinch7\\n\",\"stream\":\"stdout\"}\n",
                """
                {"log":"Marl pass","stream":"stdout"}
                {"log":"x\\n","stream":"stderr"}
                {"log":"word=","stream":"stdout"}
                {"log":"0wFinch7\\n","stream":"stdout"}
                """,
                "{\"stream\": \"stderr\", \"log\": \"Marl\\\\n\"}\n{\"stream\": \"stderr\", \"log\": \"0wFinch7\\n\"}\n",
                """
                2024-05-06T07:08:09.1Z stdout P to Marl
                2024-05-06T07:08:09.1Z stderr F x
                2024-05-06T07:08:09.1Z stdout F 0wFinch7
                """
            })
    void theRecordsOfALineThatAContainerCutAreSecret(String records) {
        String whole = "{\"log\":\"ready\\n\",\"stream\":\"stdout\"}\n";
        Marks marks = Marks.of("builtin:secrets", "a.log", whole + records + whole);
        assertThat(marks.clear())
                .doesNotContain("Marl", "0wFinch7")
                .startsWith(whole)
                .endsWith(whole);
        marks.assertWarns("line 2: a line of the log may have been cut");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Oct  6 10:00:00 h app[1]: ", "<13>1 - h app - - - ", "2024-05-06T07:08:09+00:00 h app: "})
    void aLongSyslogRecordMayHaveBeenCut(String stamp) {
        String log = stamp + "word ".repeat(200) + "pass\n" + stamp + "word=0wFinch7\n" + (stamp + "ok\n").repeat(9);
        assertThat(Marks.of("builtin:secrets", "a.log", log).clear())
                .doesNotContain("0wFinch7")
                .endsWith("ok\n");
    }

    @Test
    void aCutLineMayHideAKeywordThatTakesTheDocument() {
        Marks.of("keywords: {words: Bluefinch, scope: document}", "a.log", "a\nT stdout P Blue\nT stdout F finch\n")
                .assertAllSecret("cut into several records");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sentence", "paragraph", "page", "chapter"})
    void aCutLineHidesItsScopeFromTheStart(String scope) {
        String policy = "keywords: {words: Bluefinch, scope: " + scope + "}";
        String breaks = "\n\n\f\n# ";
        String syslog = "<13>" + "x ".repeat(600) + "Blue\n<13>other finch";
        for (String cut : List.of(syslog, "T stdout P Blue\nT stdout F finch")) {
            // The scope starts in the first piece, in a later one, a piece before the cut, and too early to be held.
            for (int[] lines : new int[][] {{0, 1}, {60_000, 1}, {60_000, 40_000}, {60_000, 1_200_000}}) {
                String log = "T stdout F up\n" + (breaks + "earlier").repeat(lines[0]) + breaks
                        + "opening\n".repeat(lines[1]) + cut + breaks + "last\n";
                Marks marks = Marks.of(policy, "a.log", log);
                assertThat(marks.covers(log.indexOf("opening"), log.length()))
                        .as("%d lines of the scope after %d others", lines[1], lines[0])
                        .isTrue();
                if (lines[0] > 0) assertThat(marks.secret().get(0)).isFalse();
                marks.assertWarns("cut into several records");
            }
        }
    }

    /** A policy, a file's name, and a text in which one rule finds a fault while another has not yet decided. */
    static Stream<List<String>> faultsInUndecidedText() {
        String keyword = "\nkeywords: {words: Bluefinch, scope: paragraph}";
        String cut = "{\"log\":\"Blue\",\"stream\":\"stdout\"}\n";
        return Stream.of(
                List.of(
                        "csv: {secret: name}" + keyword,
                        "a.csv",
                        "name,n\n" + "a,opening\n".repeat(40) + "\"a\"b,1\n\nc,2\n"),
                List.of(JSON + keyword, "a.jsonl", "[\"opening\"]\n" + FIRST_RECORD.repeat(3) + "{]\n\n[]\n"),
                List.of(JSON + keyword.replace("paragraph", "line"), "a.jsonl", "[\"opening\"]\n" + cut + FIRST_RECORD),
                List.of(JSON + keyword, "a.log", "opening\n".repeat(40_000) + "got name=Oda\n\nlast\n"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("faultsInUndecidedText")
    void whatAnyRuleHadNotDecidedAtAFaultIsSecret(List<String> parts) {
        Marks marks = Marks.of(parts.get(0), parts.get(1), parts.get(2));
        assertThat(marks.clear().contains("opening"))
                .as("notes: %s", marks.notes())
                .isFalse();
    }

    @Test
    void textThatIsEscapedTooOftenMayHideAKeywordAndTakesItsScope() {
        String lines = "inside\n".repeat(2000);
        String text = "first\n\n" + lines + "Blue%252525252566inch\n" + lines + "\nlast";
        Marks marks = Marks.of("keywords: {words: Bluefinch, scope: paragraph}", "a.txt", text);
        assertThat(marks.clear()).isEqualTo("first\n\n\n\nlast");
    }

    @Test
    void halfAUtf16CharacterMayEndAKeywordAndTakesItsScope() {
        byte[] whole = "\ufefffirst\n\nopening Bluefinch".getBytes(UTF_16LE);
        Marks marks = Marks.of(
                "keywords: {words: Bluefinch, scope: paragraph}", "a.txt", Arrays.copyOf(whole, whole.length - 1));
        assertThat(marks.clear().replace("\0", "")).endsWith("first\n\n");
        marks.assertWarns("half a UTF-16 character");
    }

    /** A start, a part that repeats, and an end that holds the secret. */
    static Stream<List<String>> longValues() {
        return Stream.of(
                List.of("\"cookies\": [\n", "{\"a\": \"on\"},\n", "{\"a\": \"hunter2\"}\n]"),
                List.of("secret: |\n", "  some words\n", "  hunter2"),
                List.of("\033[1msecret\033[0m: |\n", "  some words\n", "  hunter2"),
                List.of("password = '''\n", "some words\n", "hunter2\n'''"),
                List.of("password = <<EOT\n", "some words\n", "hunter2\nEOT"),
                List.of("PASSWORD=\"a\n", "some words\n", "hunter2\""),
                List.of("<credentials>\n", "<a>words</a>\n", "<b>hunter2</b></credentials>"),
                List.of("[secrets]\n", "a = words\n", "b = hunter2\n[other]"),
                List.of("---\nkind: Secret\ndata:\n", "  a: words\n", "  b: hunter2\n---"),
                List.of("---\napiVersion: v1\ndata:\n", "  a: hunter2\n", "kind: Secret\n---"),
                List.of("Content-Disposition: form-data; name=token\n\n", "some words\n", "hunter2\n--x"),
                List.of("10:00:01 INFO secret: |\n", "10:00:02 INFO   words\n", "10:00:03 INFO   hunter2"));
    }

    @ParameterizedTest
    @MethodSource("longValues")
    void aValueIsHiddenHoweverLongItIsAndWhereverItStarts(List<String> parts) {
        for (int bytes : new int[] {3000, 20_000, 600_000}) {
            for (int before : new int[] {1, 245_000 / 8, 260_000 / 8}) {
                String value =
                        parts.get(0) + parts.get(1).repeat(bytes / parts.get(1).length()) + parts.get(2);
                Marks marks = Marks.of(
                        "detect: password", "a.txt", "nothing\n".repeat(before) + value + "\nafter\n".repeat(9));
                String clear = marks.clear();
                assertThat(clear.contains("hunter2"))
                        .as("%d bytes after %d lines", bytes, before)
                        .isFalse();
                if (!clear.endsWith("after\n")) marks.assertWarns("has not ended");
                if (bytes == 3000) assertThat(marks.notes()).isEmpty();
            }
        }
    }

    @Test
    void noLengthWithinALineFreesAPassword() {
        String words = "a-b.".repeat(25_000);
        String blanks = " ".repeat(300);
        for (String line : List.of(
                "run --password '" + words + "hunter2'",
                "password_" + words + "=hunter2",
                "token" + blanks + "=" + blanks + "hunter2",
                "mysql --host " + words + " -phunter2",
                "curl -u ann:" + words + "hunter2",
                "https://ann:hunter2" + words + "@db/",
                "ann:hunter2" + words + "@tcp(db)",
                "{\"name\":\"token\",\"note\":\"" + words + "\",\"value\":\"hunter2\"}",
                "{\"value\":\"hunter2" + words + "\",\"name\":\"token\"}")) {
            assertThat(Marks.of("detect: [password, url-credentials]", "a.txt", line)
                            .clear()
                            .contains("hunter2"))
                    .as(line.substring(0, 20))
                    .isFalse();
        }
    }

    @Test
    void textThatIsEscapedTooOftenIsSecret() {
        Marks.expect("detect: email", "a.txt", "a\n⟦to ann%252525252540example.org⟧\nb\n")
                .assertWarns("escaped more than 4 times");
    }

    @Test
    void encodedMailIsNoticedAnywhereInAMailbox() {
        String mail = "Content-Transfer-Encoding: quoted-printable\n\nann=40example.org\n";
        Marks marks = Marks.of("builtin:pii", "mbox", "some words\n".repeat(80_000) + mail);
        assertThat(marks.clear()).doesNotContain("example");
        marks.assertWarns("quoted-printable");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Disposition: form-data; name=\"password\"\r\nContent-Length: 7\r\n\r\nhunter2\r\n--x--",
                "Content-Disposition: form-data; name=pin\nContent-Type: text/plain\n\nhunter2\n--x--",
                "Content-Disposition: form-data; name=\"user[pass]\"\n\n--a\nhunter2\n--x--",
                "{\"body\":\"Content-Disposition: form-data; name=\\\"token\\\"\\r\\nA: b\\r\\n\\r\\nhunter2\\r\\n--x\"}",
                "the password was changed to hunter2 today",
                "user ann password hunter2 role admin",
                "a:1:{s:8:\"password\";s:7:\"hunter2\";}",
                "a:1:{s:5:\"token\";s:7:\"hunter2\";}",
                "(setq token hunter2)",
                "setToken(hunter2)",
                "Enter your password\nhunter2",
                "\033[1mPassword\033[0m\nhunter2",
                "USER ann\nPASS hunter2",
                "radius-server key 7 hunter2",
                "{\n  \"name\": \"api_token\",\n  \"data\": \"hunter2\"\n}",
                "- name: DB_SECRET\n  content: hunter2\n",
                "String password = decode(\n  \"hunter2\");",
                "{\"log\":\"password:\\n\",\"stream\":\"stdout\"}\n{\"log\":\"hunter2\\n\",\"stream\":\"stdout\"}",
                "ldap_default_authtok = nine hunter2",
                "snmp-server community hunter2 RO",
                "rocommunity hunter2 default",
                "community: hunter2",
                "SENTRY_DSN=hunter2",
                "GITHUB_PAT=hunter2",
                "AUTH_SALT=hunter2",
                "wpapsk=hunter2",
                "mnemonic: hunter2",
                "ConnectionString=hunter2",
                "пароль: hunter2",
                "パスワードはhunter2です",
                "密码：hunter2"
            })
    void aPasswordIsHiddenWhateverItsNameAndSyntax(String text) {
        assertThat(Marks.of("detect: password", "a.txt", text).clear()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ー",
                "ｰ",
                "ーー",
                " ー ",
                "一",
                "ㅡ",
                "ـ",
                "─",
                "━",
                "・",
                "･",
                "·",
                "•",
                "‧",
                "∙",
                "⁃",
                "˗",
                "➖",
                "。",
                "․",
                "∕",
                "〜",
                "⠀",
                "\u3164",
                "\u2028",
                "\\u30fc",
                "%E3%83%BC",
                "&#x30FC;"
            })
    void anyLookAlikeSeparatesTheGroupsOfANumber(String separator) {
        for (String number : List.of("4111-1111-1111-1111", "０９０-５５５０-１２３４", "999-17-5017", "NL91-ABNA-0417-1643-00"))
            Marks.expect("builtin:pii", "a.txt", "is ⟦" + number.replace("-", separator) + "⟧ now");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "⁰⁹⁰-⁵⁵⁵⁰-¹²³⁴",
                "₀₉₀-₅₅₅₀-₁₂₃₄",
                "⓪⑨⓪ー⑤⑤⑤⓪ー①②③④",
                "𝟘𝟡𝟘-𝟝𝟝𝟝𝟘-𝟙𝟚𝟛𝟜",
                "٠٩٠ـ٥٥٥٠ـ١٢٣٤",
                "〇九〇ー五五五〇ー一二三四",
                "0\ufe0f\u20e39\ufe0f\u20e30\ufe0f\u20e3-5550-1234",
                "2014年10月6"
            })
    void anyLookAlikeIsADigit(String number) {
        Marks.expect("builtin:pii", "a.txt", "is ⟦" + number + "⟧ now");
    }

    @Test
    void aLookAlikeInAKeywordIsStillALetter() {
        Marks.expect("keywords: [コーヒー]", "a.txt", "a ⟦\\u30b3\\u30fc\\u30d2\\u30fc⟧ b ⟦コー\u200bヒー⟧");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "white",
                "black",
                "mixed-race",
                "indigenous",
                "native",
                "married",
                "unmarried",
                "single",
                "divorced",
                "widowed",
                "separated",
                "engaged"
            })
    void proseHidesRaceAndMaritalStatus(String word) {
        Marks.expect("builtin:prose", "a.txt", "She said that she was ⟦" + word + "⟧.");
    }
}
