package dev.sieve.sim;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The results of an experiment, for people and for programs. Every text ends with a line feed. */
public record Report(Experiment experiment, List<Result> results) {
    private static final int DIGITS = 7;
    private static final List<Measure> WITH_FORMULA =
            List.of(Measure.TURNAROUND, Measure.QUEUE_DELAY, Measure.QUEUE_LENGTH, Measure.UTILISATION);

    public Report {
        results = List.copyOf(results);
        if (results.isEmpty()) throw new IllegalArgumentException("nothing to simulate; give a rate and a rule");
    }

    /** Runs every rule at every rate. */
    public static Report of(Experiment experiment, List<Double> rates, List<BatchRule> rules) {
        rates.forEach(Experiment::checkRate);
        List<Result> results = new ArrayList<>();
        for (double rate : rates) {
            for (BatchRule rule : rules) results.add(experiment.run(rate, rule));
        }
        return new Report(experiment, results);
    }

    /** Returns a table for people, in ASCII. Its layout may change. */
    public String table() {
        return TextTable.of(this);
    }

    /** Returns a line of JSON for each result. What is unknown is null. */
    public String json() {
        ObjectWriter json = JsonMapper.builder()
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build()
                .writer();
        StringBuilder lines = new StringBuilder();
        for (Result result : results) lines.append(write(json, fields(result))).append('\n');
        return lines.toString();
    }

    /** Returns the fields of {@link #json()} under a header. What is unknown is empty. */
    public String csv() {
        CsvSchema.Builder columns = CsvSchema.builder().setUseHeader(true);
        fields(results.get(0)).keySet().forEach(columns::addColumn);
        ObjectWriter csv = CsvMapper.builder()
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build()
                .writer(columns.build());
        return write(csv, results.stream().map(Report::fields).toList());
    }

    /** Draws mean turnaround against arrival rate, a line for each rule, as a PNG image. Needs no display. */
    public void plot(Path file) throws SieveException {
        Plot.write(results, file);
    }

    private static Map<String, @Nullable Object> fields(Result result) {
        BatchRule rule = result.rule();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("rate", BigDecimal.valueOf(result.rate()));
        fields.put("batch", rule.kind().toString());
        fields.put("batchSize", rule.maxFiles() == BatchRule.UNCAPPED ? null : rule.maxFiles());
        fields.put(
                "batchTimeout",
                rule.timeout().map(time -> number(time.toNanos() / 1e9)).orElse(null));
        for (Measure measure : Measure.values()) {
            fields.put(measure.field, number(result.get(measure).mean()));
            fields.put(measure.field + "Ci95", number(result.get(measure).ci95()));
        }
        for (Measure measure : WITH_FORMULA) fields.put(measure.field + "Formula", number(result.exact(measure)));
        fields.put("load", number(result.load()));
        fields.put("stable", result.stable());
        return fields;
    }

    private static @Nullable BigDecimal number(OptionalDouble value) {
        return value.isPresent() ? number(value.getAsDouble()) : null;
    }

    private static BigDecimal number(double value) {
        return BigDecimal.valueOf(Numbers.rounded(value, DIGITS));
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
