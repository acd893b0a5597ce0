package dev.sieve.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;

/** No value is clear that Jackson finds under a secret key, or outside a public one. */
class JsonFuzzTest extends MarkingFuzzTest {
    private final JsonFactory jackson = new JsonFactory();
    private final Policy listingSecrets = Marks.policy("json: {secret: ['$..ssn']}");
    private final Policy listingPublic = Marks.policy("{json: {public: ['$..ok', '$.ok..*']}, detect: email}");

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "{\"ok\": true, \"a\": [1, {\"b\": -2.5e3, \"ssn\": \"1\\\"2\"}], \"s\\u0073n\": {\"x\": [null]}}",
                "{\"ssn\":1,\"ok\":\"a@b.org\"}\n{\"ok\":{\"c\":[\"d\"]}}\n");
    }

    @Override
    protected boolean check(byte[] input) {
        Marks bySecret = marks(listingSecrets, "a.json", input);
        Marks byPublic = marks(listingPublic, "a.json", input);
        try (JsonParser json = jackson.createParser(bySecret.delivered())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (!token.isScalarValue()) continue;
                int quote = token == JsonToken.VALUE_STRING ? 1 : 0;
                int from = (int) json.currentTokenLocation().getCharOffset() + quote;
                int to = from + json.getTextLength();
                if (isUnder(json, "ssn"))
                    assertThat(bySecret.covers(from, to)).as(json.getText()).isTrue();
                if (!isUnder(json, "ok"))
                    assertThat(byPublic.covers(from, to)).as(json.getText()).isTrue();
            }
            return true;
        } catch (IOException malformed) {
            return false;
        }
    }

    private static boolean isUnder(JsonParser json, String key) {
        for (JsonStreamContext at = json.getParsingContext(); at != null; at = at.getParent()) {
            if (key.equalsIgnoreCase(at.getCurrentName())) return true;
        }
        return false;
    }
}
