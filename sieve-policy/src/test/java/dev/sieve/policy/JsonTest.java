package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    private static final String SECRET = "json: {secret: ['$.name', '$..ssn']}";
    private static final String NAME = "json: {secret: $.name}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"name\": ⟦\"Ilse\"⟧, \"a\": {\"name\": 1, \"b\": [{\"ssn\": ⟦999⟧}]}}",
                "{\"name\": ⟦{\"given\": [\"I\", \"}\"]}⟧, \"qty\": 3}",
                "[{\"name\": ⟦null⟧}, {\"NAME\": ⟦\"Ann\"⟧}]",
                "\ufeff{\r\n\t\"n\\u0061me\" : ⟦\"a\\\"b\"⟧\r\n}\r\n",
                "{\"qty\":1}\n\n{\"name\":⟦\"a\"⟧,\"name\":⟦\"b\"⟧}\r\n{\"ssn\":⟦-1.5e3⟧}"
            })
    void marksSecretPaths(String shown) {
        Marks.expect(shown.contains("ssn") ? SECRET : NAME, "", shown);
    }

    @Test
    void aSecretKeyIsKnownHoweverItIsSpelt() {
        Marks.expect(
                "json: {secret: [$.full_name, $.user.mail, $.*.pin, $.prénom]}",
                "a.json",
                "{\"fullName\":⟦1⟧,\"Full Name\":⟦2⟧,\"user.mail\":⟦3⟧,\"user.id\":4,"
                        + "\"a.b\":{\"pin\":⟦5⟧},\"pre\u0301nom\":⟦6⟧}");
        assertThat(Marks.of("json: {public: [$.id, $.a.b]}", "a.json", "{\"_id\":1,\"a.b\":2,\"id\":3}")
                        .clear())
                .doesNotContain("1", "2")
                .contains("3");
    }

    @Test
    void whatIsNotListedAsPublicIsSecretWithItsKey() {
        String policy = "json: {public: ['$.qty', '$.items[*].sku', \"$['a b']\"]}";
        Marks.expect(
                policy,
                "a.json",
                "{\"qty\":[1,2],⟦\"ilse\":{\"qty\":1},\"new\":2⟧,\"items\":[{\"sku\":\"x\",⟦\"to\":\"Ann\"⟧}],\"a b\":1}");
        Marks.expect(policy, "a.json", "{\"qty\":{⟦\"by\":\"Ann\"⟧},\"items\":⟦\"Ann\"⟧}");
        Marks.expect("json: {public: '$..code'}", "a.json", "{⟦\"ann\"⟧:{\"code\":1,⟦\"x\":2⟧}}");
        Marks.expect("json: {public: '$.a..*'}", "a.json", "{\"a\":{\"b\":[{\"c\":1}]},⟦\"d\":1⟧}");
    }

    @Test
    void aKeyThatOnlyAWildcardPassesIsSecret() {
        Marks.expect("json: {public: $.patients.*.status}", "a.json", "{\"patients\":{⟦\"Ilse\"⟧:{\"status\":1}}}");
    }

    @Test
    void rulesAboutContentSeeThroughEscapesInPublicValues() {
        Marks.expect(
                "{json: {public: $.a}, detect: email, keywords: Zoë}",
                "a.json",
                "{\"a\":\"to ⟦a\\u0040b.org⟧ and ⟦Zo\\u00eb⟧\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":{\"b\":1, \"name\":\"Ilse\", \"ssn\":1}",
                "{\"ssn\":1,\"a\":2}, \"name\":\"Ilse\"}",
                "{\"ssn\":1,}",
                "{'name':'Ilse'}",
                "{\"ssn\":1 // Ilse\n}",
                "{\"ssn\":NaN}",
                "{\"ssn\":\"a\nb\"}",
                "{\"ssn\":\"\\x\"}",
                "[{\"ssn\":1}]\n\"name\":\"Ilse\"",
                "{\"ssn\":01}"
            })
    void malformedJsonIsSecret(String text) {
        Marks.of(SECRET, "a.json", text).assertAllSecret("malformed JSON");
    }

    @Test
    void aBadLineTakesTheOneBeforeItAndTheRest() {
        Marks.expect(NAME, "a.jsonl", "{\"name\":⟦1⟧}\n⟦{\"a\":2}\n{\"a\":\"cut\n{\"a\":4}\n⟧")
                .assertWarns("line 3: malformed JSON");
    }

    @Test
    void secretPathsThatMatchNothingAreReported() {
        Marks.of(SECRET, "a.jsonl", "{\"fullName\":\"Ilse\"}\n".repeat(3))
                .assertAllSecret("nothing in it is at $..ssn or $.name");
        Marks.of(SECRET, "a.json", "{\"name\":1}").assertAllSecret("nothing in it is at $..ssn");
    }

    @Test
    void limitsAreStated() {
        Marks.of(SECRET, "a.json", "[".repeat(257) + "]".repeat(257)).assertAllSecret("nested more than 256");
        Marks.expect("builtin:pii", "a.json", "[⟦\"" + "a ".repeat(400_000) + "\"⟧,\"b\"]")
                .assertWarns("longer than 64 KiB");
        Marks.expect(
                NAME,
                "a.json",
                "{\"a\":\"" + "\\u00e9".repeat(200_000) + "\",\"name\":⟦\"" + "b".repeat(600_000) + "\"⟧}");
    }

    @Test
    void acceptsExactlyWhatJacksonAccepts() {
        ObjectMapper jackson = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        Policy policy = Marks.policy("json: {public: '$..*'}");
        String sound = "{\"a\":[1,-2.5e+3,true,null,{\"b\":\"c\\n\\u00e9\"},[]],\"d\":{},\"e\":false}";
        String damage = "{}[]\",:\\0-.eu ";
        Random random = new Random(4);
        for (int round = 0; round < 3000; round++) {
            int at = random.nextInt(sound.length());
            String put = random.nextBoolean() ? "" : String.valueOf(damage.charAt(random.nextInt(damage.length())));
            String text = "[" + sound.substring(0, at) + put + sound.substring(at + random.nextInt(2)) + "]";
            boolean valid = org.assertj.core.api.Assertions.catchThrowable(() -> jackson.readTree(text)) == null;
            assertThat(Marks.of(policy, "a.json", text.getBytes(UTF_8)).secret().cardinality())
                    .as(text)
                    .isEqualTo(valid ? 0 : text.length());
        }
    }
}
