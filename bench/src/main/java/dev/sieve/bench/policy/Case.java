package dev.sieve.bench.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A policy, and the public file that is repeated to make its input. */
public enum Case {
    CSV("csv: {public: [CODE, DESCRIPTION, TOTAL_CLAIM_COST]}", "health/csv/encounters.csv"),
    JSON("json: {secret: ['$.id',  '$..display', '$..reference']}", "health/fhir/Encounter.ndjson"),
    XML("xml: {secret: [row/PATIENT, row/START]}", "health/csv/encounters.csv"),
    PII("detect: pii", "logs/apache_access.log"),
    SECRETS("detect: secrets", "logs/apache_access.log"),
    KEYWORDS("keywords: {words: [Bluefinch, Project Nightjar, kibana], scope: line}", "logs/apache_access.log"),
    PATTERN("patterns: ['MRN-\\d{7}']", "logs/apache_access.log"),
    PROSE("{prose: true, detect: all}", "text/echr_tab.jsonl");

    final String policy;
    final String file;

    Case(String policy, String file) {
        this.policy = policy;
        this.file = file;
    }

    /** Returns whole copies of the file's records, at least {@code bytes} of them. */
    byte[] input(Path data, int bytes) throws IOException {
        List<String> lines = Files.readAllLines(data.resolve(file));
        StringBuilder records = new StringBuilder();
        boolean table = this == CSV || this == XML;
        for (String line : lines.subList(table ? 1 : 0, lines.size())) {
            if (this == PROSE)
                records.append(new com.fasterxml.jackson.databind.ObjectMapper()
                        .readTree(line)
                        .get("text")
                        .asText());
            else records.append(this == XML ? element(lines.get(0), line) : line);
            records.append('\n');
        }
        String start = this == CSV ? lines.get(0) + "\n" : this == XML ? "<rows>\n" : "";
        return (start + records.toString().repeat(1 + bytes / records.length()) + (this == XML ? "</rows>" : ""))
                .getBytes(UTF_8);
    }

    private static String element(String header, String row) {
        String[] names = header.split(",", -1);
        String[] values = row.replace("&", "&amp;").replace("<", "&lt;").split(",", -1);
        return IntStream.range(0, names.length)
                .mapToObj(i -> "<" + names[i] + ">" + values[i] + "</" + names[i] + ">")
                .collect(Collectors.joining("", "<row>", "</row>"));
    }
}
