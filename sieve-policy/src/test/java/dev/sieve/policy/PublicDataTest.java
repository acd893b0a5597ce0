package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.policy.internal.document.PdfSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks against the public sets in ../shared. */
class PublicDataTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void coversEveryReportedMiss() throws IOException {
        for (JsonNode miss : lines(Marks.shared("reported-misses.jsonl"))) {
            String usual = miss.get("id").asText().startsWith("name") ? "builtin:prose" : "detect: all";
            String text = miss.get("text").asText();
            Marks marks = Marks.of(miss.has("policy") ? miss.get("policy").toString() : usual, "", text);
            assertThat(marks.notes()).isEmpty();
            assertThat(miss.get("spans")).as(text).isNotEmpty().allMatch(span -> covers(marks, text, span));
        }
    }

    @Test
    void marksExactlyEachColumnOfTheCsvSet() throws IOException {
        for (Path table : filesIn("csv", ".csv")) {
            JsonNode rows = JSON.readTree(new java.io.File(table.toString().replace(".csv", ".expected.json")));
            for (Map.Entry<String, JsonNode> column : rows.get(0).properties()) {
                Marks marks = Marks.of("csv: {secret: " + column.getKey() + "}", "a.csv", Files.readAllBytes(table));
                List<String> marked = Pattern.compile("(?s)⟦\"?(.*?)\"?⟧")
                        .matcher(marks.shown(UTF_8))
                        .results()
                        .map(field -> field.group(1).replace("\"\"", "\""))
                        .toList();
                assertThat(marked).as("%s", table).isEqualTo(rows.findValuesAsText(column.getKey()));
                assertThat(marks.notes()).isEmpty();
            }
        }
    }

    @Test
    void acceptsTheJsonSet() throws IOException {
        for (Path file : filesIn("json", ".json")) {
            String value = Files.readString(file);
            Marks.expect("json: {public: ['$', '$..*']}", "a.json", value);
            assertThat(Marks.of("json: {secret: $.a}", "a.json", "{\"a\":" + value + ",\"b\":1}")
                            .clear()
                            .replaceAll("\\s", ""))
                    .isEqualTo("{\"a\":,\"b\":1}");
        }
    }

    /** The rules were tuned on every other group of three texts. The rest were held out. */
    @ParameterizedTest
    @ValueSource(strings = {"echr_tab", "presidio_synth", "uner_ewt"})
    void proseCoversTheLabelledSpans(String set) throws IOException {
        List<JsonNode> texts = lines(Marks.shared("text/" + set + ".jsonl"));
        List<JsonNode> heldOut = IntStream.range(0, texts.size())
                .filter(i -> i / 3 % 2 == 1)
                .mapToObj(texts::get)
                .toList();
        Score whole = score(texts);
        Score unseen = score(heldOut);
        System.out.println(set + ": " + whole + "; held out: " + unseen);
        assertThat(whole.covered()).isGreaterThanOrEqualTo(0.97);
        assertThat(whole.marked()).isLessThanOrEqualTo(0.45);
        assertThat(unseen.covered()).isGreaterThanOrEqualTo(0.97);
        assertThat(unseen.marked()).isLessThanOrEqualTo(0.45);
    }

    private record Score(int spans, double covered, double marked) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%.1f%% of %d spans covered, %.1f%% of bytes marked",
                    100 * covered,
                    spans,
                    100 * marked);
        }
    }

    private static Score score(List<JsonNode> texts) throws IOException {
        Policy prose = Policy.builtin("prose");
        int spans = 0;
        double covered = 0;
        double bytes = 0;
        double marked = 0;
        for (JsonNode labelled : texts) {
            String text = labelled.get("text").asText();
            Marks marks = Marks.of(prose, "a.txt", text.getBytes(UTF_8));
            bytes += marks.delivered().length();
            marked += marks.secret().cardinality();
            for (JsonNode span : labelled.get("spans")) {
                spans++;
                if (covers(marks, text, span)) covered++;
            }
        }
        return new Score(spans, covered / spans, marked / bytes);
    }

    @Test
    void theExamplePolicyHidesEveryPatient() throws IOException {
        Set<String> secrets = new HashSet<>();
        List<String> patients = Files.readAllLines(Marks.shared("health/csv/patients.csv"));
        List<String> header = List.of(patients.get(0).split(",", -1));
        for (String row : patients.subList(1, patients.size())) {
            for (String column : List.of("FIRST", "LAST", "MAIDEN", "SSN", "ADDRESS", "CITY"))
                secrets.add(row.split(",", -1)[header.indexOf(column)]);
        }
        for (JsonNode patient : lines(Marks.shared("health/fhir/Patient.ndjson"))) {
            secrets.addAll(patient.findValuesAsText("family"));
            for (String key : List.of("given", "line"))
                patient.findValues(key).forEach(list -> list.forEach(item -> secrets.add(item.asText())));
            secrets.addAll(patient.get("identifier").findValuesAsText("value"));
        }
        secrets.remove("");
        assertThat(secrets).hasSizeGreaterThan(200);
        Policy policy = Policy.load(Path.of("../examples/policies/health.yaml"));
        for (Path file : Stream.concat(
                        filesIn("health/csv", ".csv").stream(), filesIn("health/fhir", ".ndjson").stream())
                .toList()) {
            Marks marks = Marks.of(policy, file.getFileName().toString(), Files.readAllBytes(file));
            String clear = marks.clear();
            assertThat(marks.notes()).as("%s", file).isEmpty();
            assertThat(clear.length())
                    .as("clear bytes of %s", file)
                    .isGreaterThan(marks.delivered().length() / 50);
            assertThat(secrets).as("%s", file).noneMatch(clear::contains);
            assertThat(clear).as("notes in base64").doesNotContainPattern("[A-Za-z0-9+]{60}");
        }
    }

    @Test
    void piiHidesEveryVisitorOfTheAccessLog() throws IOException {
        byte[] log = Files.readAllBytes(Marks.shared("logs/apache_access.log"));
        Marks marks = Marks.of("builtin:pii", "access.log", log);
        assertThat(marks.clear()).doesNotContainPattern("(?m)^\\d").contains("GET /presentations/");
        assertThat(marks.secret().cardinality()).isLessThan(log.length / 4);
    }

    @Test
    void readsEveryDocument() throws IOException {
        PdfSetup.ownProcess();
        for (Path file : filesIn("documents", "")) {
            Marks marks = Marks.of("keywords: Bluefinch", "", Files.readAllBytes(file));
            assertThat(marks.notes()).as("%s", file).noneMatch(note -> note.contains("all of it"));
            assertThat(marks.secret().cardinality())
                    .as("%s: %s", file, marks.notes())
                    .isBetween(1, marks.delivered().length() - 1);
        }
    }

    private static boolean covers(Marks marks, String text, JsonNode span) {
        IntFunction<Integer> bytesBefore =
                points -> text.substring(0, text.offsetByCodePoints(0, points)).getBytes(UTF_8).length;
        return marks.covers(
                bytesBefore.apply(span.get("start").asInt()),
                bytesBefore.apply(span.get("end").asInt()));
    }

    private static List<JsonNode> lines(Path file) throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        for (String line : Files.readAllLines(file)) lines.add(JSON.readTree(line));
        assertThat(lines).isNotEmpty();
        return lines;
    }

    private static List<Path> filesIn(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(Marks.shared(folder))) {
            List<Path> found = files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
            assertThat(found).isNotEmpty();
            return found;
        }
    }
}
