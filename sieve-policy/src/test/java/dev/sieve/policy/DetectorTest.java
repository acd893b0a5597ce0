package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DetectorTest {
    private static final Policy ALL = Marks.policy("detect: all");

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '\0', textBlock = """
            email | Write to ⟦ilse.varga+tax@mail.example.org⟧.
            email | <⟦o'neil@example.ie⟧>, ⟦jörg@bücher.example⟧ and ⟦"a b"@example.org⟧
            email | ⟦root@[192.0.2.1]⟧ but not @ alone
            phone | Call ⟦(555) 010-4477⟧, ⟦555.010.4477 x12⟧ or ⟦555-0104⟧.
            phone | ⟦+44 (0)20 7946 0958⟧ or ⟦+4915112345678⟧ or ⟦0049 30 901820⟧
            phone | le ⟦01 99 00 42 17⟧, le ⟦01.99.00.42.17⟧, le ⟦+33 1 99 00 42 17⟧ et ⟦030/901820⟧
            phone | On 2016-12-19 19:27:49 it gave 200 203023 and 3.1415926
            card | ⟦4111111111111111⟧, ⟦4111 1111 1111 1111⟧, ⟦3782-822463-10005⟧, ⟦4222222222222⟧
            card | ⟦2221000000000009⟧ and ⟦2720 9900 0000 0007⟧ and, mistyped, ⟦4111-1111-1111-1112⟧
            card | id⟦99411111111111111100042⟧x but not 1482177269190 or 12345
            iban | Pay ⟦DE89 3704 0044 0532 0130 00⟧ today, or ⟦gb82west12345698765432⟧.
            iban | IBAN⟦MT84MALT011000012345MTLCAST001S⟧, ⟦NL91 ABNA 0417 1643 00⟧; not AB12
            ssn | ⟦999-17-5017⟧, ⟦999 17 5017⟧, ⟦999175017⟧, not 999-175-017
            ipv4 | from ⟦192.0.2.44⟧:443 and ⟦010.000.000.001⟧, not 1.2.3 or 1.2.3.456
            ipv6 | [⟦2001:db8::1⟧]:80 ⟦::1⟧ ⟦fe80::1%eth0⟧ ⟦2001:db8::⟧ ⟦::ffff:192.0.2.1⟧.
            ipv6 | ⟦2001:0DB8:0:0:8:800:200C:417A⟧ ⟦dead::beef⟧ but not std::vector at 10:05:03
            mac | ⟦00:1A:2b:3c:4d:5e⟧ ⟦aa-bb-cc-dd-ee-ff⟧ ⟦001a.2b3c.4d5e⟧ at 10:05:03
            date | ⟦2014-10-06⟧T10, ⟦6/10/14⟧, ⟦06.10.2014⟧, ⟦20141006⟧, not 2014-13-45
            date | [⟦17/May/2015⟧:10 ⟦2nd of October 1998⟧; ⟦Oct. 2, 1998⟧; ⟦March 1998⟧; ⟦3. März 2020⟧
            url-credentials | postgres://⟦app:p@ss/w#rd⟧@db.example.org/x and https://example.org/@me
            jwt | Bearer ⟦eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln⟧ end
            token | ⟦AKIAEXAMPLEEXAMPLEAB⟧ ⟦xoxb-example-example⟧ <k>⟦t5r1f7g3p9s2u8y4e6l0a3wc⟧</k>
            token | ⟦ghp_exampleexampleexampleexample⟧ but not LeaderAndIsrRequestHandler or task-management-system
            password | db_password=⟦correct horse⟧
            password | {"apiKey": ⟦"a\\"b"⟧, "pin": ⟦1234⟧, "user": "ann"}
            password | GET /in?pwd=⟦hunter2⟧&next=home
            password | <Password>⟦hunter2⟧</Password>
            password | <credentials⟦ user="ann" password="hunter2"/>⟧
            password | <add name="Password" value=⟦"hunter2"⟧/>
            password | mysql --password ⟦hunter2⟧
            password | Authorization: ⟦Basic YTpi⟧
            password | My password is ⟦hunter2⟧
            password | The monkey passed: a bypass, and no secret at all.
            card | ?n=⟦4111+1111+1111+1111⟧&m=⟦4111_1111_1111_1111⟧, ⟦4111    1111    1111    1111⟧
            ssn | scan_⟦999_17_5017⟧.pdf?s=⟦999+17+5017⟧
            iban | ?i=⟦DE89+3704+0044+0532+0130+00⟧&x
            phone | ?t=⟦555+010+4477⟧ or ⟦12 34 2014⟧
            ipv4 | ip-⟦192-0-2-44⟧.internal
            date | ⟦06 10 2014⟧, ⟦2014_10_06⟧, ⟦1º de mayo de 2014⟧ or ⟦March of 1998⟧, not 6 10 14
            token | ⟦aeaa978819044eb18988227711e17810⟧ ⟦4avlmaoere8zzutgbltxrdzdilkzg25j⟧ ⟦lsgyhLRiFvfztBNexipx⟧
            token | https://⟦hooks.slack.com/services/T/B/example⟧
            password | mysql -uroot -p⟦hunter2⟧ db; curl -u ⟦ann:hunter2⟧ x
            password | sshpass -p ⟦'hunter 2'⟧ true
            password | ssh -p 22 x; sort -u names
            password | CREATE USER ann IDENTIFIED BY ⟦'hunter2'⟧;
            password | db.setPassword(⟦"hunter2"⟧); define('DB_PASS', ⟦'hunter2'⟧);
            password | ENV API_TOKEN ⟦hunter2⟧
            password | machine x password ⟦hunter2 login ann⟧
            password | Password for ann: ⟦hunter2⟧
            password | Failed password for root from somewhere else
            password | **Password**: ⟦hunter2⟧
            password | password->⟦hunter2⟧
            password | |password|⟦hunter2|⟧
            password | Mot de passe : ⟦hunter2⟧
            password | DBPASS=⟦"a"hunter2⟧
            password | {"name":"password","type":"string","Value":⟦"hunter2"⟧}
            password | ann:⟦$apr1$abcdefgh$notarealhashatall⟧ costs $5 or $6
            password | PASSWORD ?= ⟦hunter2⟧
            password | password <- ⟦"hunter2"⟧; char pwd[8] = ⟦"hunter2"⟧;
            password | API key (live): ⟦hunter2⟧
            password | ~ password = ⟦"old" -> "hunter2"⟧
            password | ["--token",⟦"hunter2"⟧, "db_password", ⟦"hunter2"⟧] {"type": "token", "id": 1}
            password | [{"value":⟦"hunter2","⟧name":"DB_PASSWORD"}]
            password | sqlcmd -P ⟦hunter2⟧ -S db
            password | curl -sSu ⟦ann:hunter2⟧ x; redis-cli -a ⟦hunter2⟧ ping
            password | mysql -p⟦menu⟧ db
            password | ls -a x; tar -w y
            url-credentials | ⟦ann:hun@ter2⟧@tcp(db:3306)/app and ⟦jdbc:oracle:thin:ann/hunter2⟧@db, not ann@db
            token | ⟦bm90IGEg+mVhbC/rZXk0Mg==⟧ /usr/local/share/option=1
            date | Mon ⟦Oct  6 10:00:00 UTC 2014⟧, ⟦6 de octubre del 2014⟧ or ⟦October the 6th, 2014⟧, ⟦6 Oct '14⟧
            encoded | ⟦TwBSACAAVQBTAEUALAAgAFIARQBQAFIATwBEAFUAQwBUAEkATwBOACwA⟧
            encoded | data ⟦UGF0aWVudCBpcyBtYXJyaWVkLiBQYXRpZW50IGhhcyBuZXZlciBzbW9rZWQuCg==⟧ end
            encoded | ⟦da39a3ee5e6b4b0d3255bfef95601890afd80709⟧ /presentations/logstash-monitorama-2013/images/kibana
            """)
    void marksItsKindAndLittleElse(String detector, String shown) {
        Marks alone = Marks.expect("detect: " + detector, "a.txt", shown);
        BitSet missed = (BitSet) alone.secret().clone();
        missed.andNot(
                Marks.of(ALL, "a.txt", Marks.unmarked(shown).getBytes(UTF_8)).secret());
        assertThat(missed.isEmpty()).as("adding detectors only adds marks").isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "to ⟦ann\\u0040example.org⟧ now",
                "to ⟦ann%40example.org⟧ now",
                "to ⟦ann&#64;example.org⟧ now",
                "to ⟦ann&amp;#x40;example.org⟧ now",
                "to ⟦ann\\\\u0040example.org⟧ now",
                "to ⟦ann＠example.org⟧ now",
                "is ⟦4111\u00a01111\u00a01111\u00a01111⟧ now",
                "is ⟦999–17–5017⟧ now",
                "is ⟦999-1\u200b7-5017⟧ now",
                "to ⟦ann\\100example.org⟧ now",
                "to ⟦ann\\@example\\.org⟧ now",
                "on ⟦06\\/10\\/2014⟧ now",
                "<p>is ⟦999-<b>17</b>-5017⟧ now</p>"
            })
    void seesThroughEscapes(String shown) {
        Marks.expect("builtin:pii", "a.txt", shown);
    }

    @Test
    void takesValuesThatGoOnInTheNextLines() {
        Marks.expect("detect: password", "a.txt", "secret: ⟦|\n  one\n  two⟧\nport: 1\n");
        Marks.expect("detect: encoded", "a.txt", "⟦" + "UGF0aWVudCBpcyBt".repeat(4) + "\nZWQuCg==⟧\n\nEnd\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "passwords:\n- one\n- hunter2\n",
                "password = one\\\nhunter2\n",
                "password: one\n  hunter2\n",
                "Password\n\nhunter2\n",
                "user,Password,qty\nann,one,1\nbo,hunter2,2\n",
                "<dict><key>Password</key><string>hunter2</string></dict>",
                "<property>\n <name>db.password</name>\n <value>hunter2</value>\n</property>",
                "password = <<-EOT\none\nhunter2\nEOT\n",
                "password = '''\none\nhunter2\n'''\n",
                "PASSWORD=\"one\ntwo\nhunter2\"\n",
                "{\"secrets\": {\n\"a\": \"}\",\n\"b\": \"hunter2\"\n}}",
                "<credentials>\n<user>ann</user>\n<word>hunter2</word>\n</credentials>",
                "<add value='hunter2' key='Password'/>",
                "env:\n- value: hunter2\n  name: DB_PASSWORD\n- value: other\n",
                "{\"name\": \"password\", \"valueType\": 1, \"value\": \"hunter2\"}",
                "username ann password 0 hunter2\nrootpw hunter2\n",
                "run --password hunter2 --value=1",
                "args:\n- --password\n- hunter2\n",
                "mysql -u root \\\n  -phunter2 db",
                "[\"curl\", \"-u\", \"ann:hunter2\"]",
                "name,value\ndb_password,hunter2\n",
                "Export,of,today\nuser,password,role\nann,hunter2,dev\n",
                "user,PIN/Password*\nann,hunter2\n",
                "CREATE USER ann IDENTIFIED WITH mysql_native_password BY 'hunter2';",
                "CREATE USER ann IDENTIFIED BY hunter2 DEFAULT TABLESPACE users;",
                "SET PASSWORD FOR ann = 'hunter2';",
                "INSERT INTO users (password, name) VALUES ('hunter2', 'ann');",
                "api_keys: hunter2\ncreds=hunter2\ndbpw=hunter2\nPHPSESSID=hunter2\npswd=hunter2\n",
                "\\033[1mpassword\\033[0m=hunter2\n\033[1mpassword\033(B\033[m=hunter2\n",
                "<entry key='password'>hunter2</entry>",
                "<input type='password' id='x' value='hunter2'/>"
            })
    void findsAPasswordThatStandsApartFromItsName(String text) {
        assertThat(Marks.of("builtin:secrets", "a.txt", text).clear())
                .isNotEmpty()
                .doesNotContain("hunter2");
    }

    @Test
    void anUnquotedValueRunsToTheEndOfALongLine() {
        assertThat(Marks.of("detect: password", "a.txt", "ok\npassword=" + "a b ".repeat(20_000) + "hunter2\n")
                        .clear())
                .contains("password=")
                .doesNotContain("hunter2");
    }

    @Test
    void takesAKubernetesSecretWhateverItsKeysAreCalled() {
        Marks.expect(
                "detect: password", "a.yaml", "a: 1⟦\n---\ndata:\n  db: eA==\nkind: Secret\ntype: x⟧\n---\nb: 2\n");
    }

    @Test
    void aTableOfPasswordsMayHaveOneColumn() {
        assertThat(Marks.of("detect: password", "a.csv", "password\none\nhunter2\n")
                        .clear())
                .doesNotContain("hunter2");
    }

    @Test
    void followsANumberIntoTheNextLineButNotAColumnOfThem() {
        Marks.expect(
                "builtin:pii",
                "a.txt",
                "card ⟦4111 1111 1111\r\n> 1111⟧, ssn ⟦999-17-\n5017⟧, call ⟦(555)\n010-4477⟧ of 123\n45678\n90123\n");
    }

    @Test
    void knowsEachOpeningOfAMonthInEveryEncoding() {
        for (String month : "Jänner Févr Maerz mrt août Sept Okt NOV DÉC enero gennaio luglio".split(" ", -1)) {
            String date = "3 " + month + " 98";
            for (byte[] bytes : List.of(
                    date.getBytes(UTF_8),
                    date.getBytes(ISO_8859_1),
                    Normalizer.normalize(date, Normalizer.Form.NFD).getBytes(UTF_8))) {
                assertThat(Marks.of(ALL, "a.txt", bytes).clear()).as(date).isEmpty();
            }
        }
    }

    @Test
    void encodedMailIsNotUnderstood() {
        Marks.of("builtin:pii", "a.eml", "To: you\nContent-Transfer-Encoding: quoted-printable\n\nann=40example.org\n")
                .assertAllSecret("quoted-printable");
    }

    @Test
    void aTagThatIsNeverClosedHidesNothingAfterIt() {
        for (int lines = 1000; lines < 1040; lines++) {
            String text = "<token expired\n" + "x\n".repeat(lines) + "password=hunter2\n";
            assertThat(Marks.of("detect: password", "a.log", text).clear()).doesNotContain("hunter2");
        }
    }

    @Test
    void seesThroughATerminalsColours() {
        String line = "\033[36mpassword\033[0m=\033[1;35mhunter2\033[0m\nBlue\033[01;31m\033[Kfinch\n";
        assertThat(Marks.of("{detect: password, keywords: Bluefinch}", "a.log", line)
                        .clear())
                .doesNotContain("hunter2", "finch");
    }

    @Test
    void followsAPrivateKeyToItsEndHoweverFar() {
        String begin = "-----BEGIN EC PRIVATE KEY-----\n";
        String body = "not a real key\n".repeat(50_000);
        Marks.expect("detect: private-key", "a.txt", "a\n⟦" + begin + body + "-----END EC PRIVATE KEY-----⟧\nb\n");
        Marks.expect("detect: private-key", "a.txt", "-----BEGIN CERTIFICATE-----\n⟦" + begin + "never closed\n⟧");
        Marks.expect("detect: private-key", "a.txt", "⟦PuTTY-User-Key-File-3: x\nlines\nPrivate-MAC: 0a1b⟧\nb");
    }

    @Test
    void findsEveryCardInEveryGroupingAndEveryCompressedAddress() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String card = card(random, 13 + random.nextInt(7));
            String separator = List.of("", " ", "-", ".").get(random.nextInt(4));
            assertCovered("card", String.join(separator, card.split("(?<=\\G.{4})", 0)), random);
            assertCovered("card", random.nextInt(1000) + card + random.nextInt(1000), random);
            List<String> groups =
                    random.ints(8, 0, 0x10000).mapToObj(Integer::toHexString).toList();
            int from = 1 + random.nextInt(7);
            String tail = String.join(":", groups.subList(from + 1 + random.nextInt(8 - from), 8));
            assertCovered("ipv6", String.join(":", groups.subList(0, from)) + "::" + tail, random);
        }
    }

    @Test
    void noTextMakesARuleFail() {
        String[] parts =
                "1 23 2024 4111 - . : :: / @ \" ' = < > \\ \\u00 % %4 & &# ; \n \r é ( ) + [ password key May eyJh DE89 -----BEGIN PRIVATE </ value ://"
                        .split(" ", -1);
        Policy policy = Marks.policy(
                "{detect: all, prose: true, keywords: {words: [é key], scope: sentence}, patterns: ['\\d*é?']}");
        Random random = new Random(2);
        for (int round = 0; round < 3000; round++) {
            String text = random.ints(1 + random.nextInt(12), 0, parts.length + 4)
                    .mapToObj(i -> i < parts.length ? parts[i] : " ")
                    .collect(Collectors.joining());
            assertThat(Marks.of(policy, "a.txt", text.getBytes(UTF_8)).notes())
                    .as(text)
                    .isEmpty();
        }
    }

    private static void assertCovered(String detector, String secret, Random random) {
        String before = List.of("", "no. ", "(", "x=", "12 ").get(random.nextInt(5));
        String text = before + secret + List.of("", ".", ")", " 12/27", "\n").get(random.nextInt(5));
        Marks marks = Marks.of("detect: " + detector, "a.txt", text);
        assertThat(marks.covers(before.length(), before.length() + secret.length()))
                .as(marks.shown(UTF_8))
                .isTrue();
    }

    private static String card(Random random, int length) {
        StringBuilder digits = new StringBuilder().append(2 + random.nextInt(5));
        while (digits.length() < length - 1) digits.append(random.nextInt(10));
        int sum = 0;
        for (int i = 0; i < length - 1; i++) {
            int digit = (digits.charAt(length - 2 - i) - '0') * (2 - i % 2);
            sum += digit / 10 + digit % 10;
        }
        return digits.append((10 - sum % 10) % 10).toString();
    }
}
