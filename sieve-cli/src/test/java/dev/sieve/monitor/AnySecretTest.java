package dev.sieve.monitor;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.Placeholder;
import dev.sieve.internal.mark.Redactor;
import dev.sieve.mark.Marking;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

/** An author's tags may stand anywhere, even inside a token, and the view still parses. */
class AnySecretTest {
    private static final int ROUNDS = Integer.getInteger("view.rounds", 300);
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final CsvMapper CSV = new CsvMapper().enable(CsvParser.Feature.WRAP_AS_ARRAY);
    private static final String RECORD =
            "{\"id\": -1.5e3, \"a\\\"\": [true, null, {\"k\": \"é\\u00e9\\\\\"}, []], \"z\": {}}";

    private SAXParser xml;

    static Stream<Arguments> documents() {
        return Stream.of(
                Arguments.of("a.json", "[\n " + RECORD + ",\n " + RECORD + "\n]\n"),
                Arguments.of("a.jsonl", (RECORD + "\n").repeat(3)),
                Arguments.of("a.csv", "id,name,note\r\n" + "1,\"a, \"\"é\"\"\nb\",\r\n,x y,\"\"\r\n".repeat(2)),
                Arguments.of(
                        "a.xml",
                        "<?xml version=\"1.0\"?>\n<!-- a -->\n<all k=\"v &amp; é\" l='\"'><?go on?><p>a &lt; b<br/>"
                                + "<![CDATA[ <x> ]]></p>\n<q a=\"1\" b=\"2\"><r>c</r></q ></all>\n"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("documents")
    void theViewParsesWhereverTheTagsAndTheChunksFall(String name, String text) throws Exception {
        xml = SAXParserFactory.newDefaultInstance().newSAXParser();
        Random random = new Random(Long.getLong("view.seed", 1));
        // Only a public header tells how wide a table is.
        int first = name.endsWith(".csv") ? text.indexOf('\n') + 1 : 0;
        // A secret outside the outermost value shows as another line, as it must in JSON Lines.
        int last = name.endsWith(".json") ? text.lastIndexOf(']') : text.length();
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder tagged = new StringBuilder(text);
            int[] cuts = random.ints(first, last + 1)
                    .distinct()
                    .limit(2 + 2L * random.nextInt(3))
                    .sorted()
                    .toArray();
            for (int i = cuts.length - 1; i >= 0; i--) tagged.insert(cuts[i], i % 2 == 0 ? "<$S>" : "<$E>");

            String view = viewOf(name, tagged.toString(), UTF_8, 4096);

            assertThat(view).as("%s", tagged).contains(Placeholder.WORD).doesNotContain("<$");
            assertThatCode(() -> parse(name, view))
                    .as("%s\nshows as\n%s", tagged, view)
                    .doesNotThrowAnyException();
            assertThat(viewOf(name, tagged.toString(), UTF_8, 16 + random.nextInt(40)))
                    .as("%s in chunks", tagged)
                    .isEqualTo(view);
            if (round % 8 == 0 && !view.equals(Placeholder.WORD))
                assertThat(viewOf(name, "\ufeff" + tagged, UTF_16LE, 64))
                        .as("%s in UTF-16", tagged)
                        .isEqualTo("\ufeff" + view);
        }
    }

    private void parse(String name, String view) throws Exception {
        if (view.equals(Placeholder.WORD)) return;
        if (name.endsWith(".json")) JSON.readTree(view);
        if (name.endsWith(".jsonl")) for (String line : view.lines().toList()) JSON.readTree(line);
        if (name.endsWith(".xml")) xml.parse(new InputSource(new StringReader(view)), new DefaultHandler());
        if (name.endsWith(".csv"))
            assertThat(List.of(CSV.readValue(view, String[][].class))).allMatch(row -> row.length == 3);
    }

    private static String viewOf(String name, String tagged, Charset charset, int chunkBytes) throws IOException {
        Marker marker = Marking.tags().marker();
        ByteArrayOutputStream view = new ByteArrayOutputStream();
        try (MarkedStream stream = new Redactor(
                marker.open(Document.of(tagged.getBytes(charset)), chunkBytes, note -> {}), marker, name, null)) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                for (int run = 0; run <= chunk.runs().count(); run++) {
                    byte[] placeholder = chunk.placeholderBefore(run);
                    assertThat(placeholder.length == 0 || Placeholder.isValid(placeholder))
                            .as("a receiver takes %s in %s", new String(placeholder, charset), tagged)
                            .isTrue();
                    view.write(placeholder);
                    if (run == chunk.runs().count() || chunk.runs().isSecret(run)) continue;
                    int start = chunk.runs().start(run);
                    chunk.content().getBytes(start, view, chunk.runs().end(run) - start);
                }
                chunk.release();
            }
        }
        return view.toString(charset);
    }
}
