package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.Texts;
import dev.sieve.bench.peers.MonitorSite.Run;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures what a view costs the two ends, and how fast a monitor reads it. */
@Command(name = "monitor", description = "Times --inspectable against the same marked send, and sieve monitor.")
public final class MonitorCommand implements Callable<Integer> {
    /** What is sent. */
    enum Text {
        /** The thesis's: five secrets in a megabyte, which make up a fifth of it. */
        SPARSE,
        /** A secret in every 200 bytes. */
        DENSE,
        /** An export in which a policy marks two columns of six. */
        CSV
    }

    /** What is measured. */
    enum Measure {
        SEND,
        RELAY,
        CAPTURE
    }

    @Option(names = "--megabytes", description = "The size of each text (default: ${DEFAULT-VALUE}).")
    private int megabytes = 1000;

    @Option(names = "--rounds", description = "Timed runs of each, after one to warm up (default: ${DEFAULT-VALUE}).")
    private int rounds = 5;

    @Option(names = "--texts", split = ",", description = "Of sparse, dense and csv (default: all).")
    private List<Text> texts = List.of(Text.values());

    @Option(names = "--measure", split = ",", description = "Of send, relay and capture (default: all).")
    private List<Measure> measures = List.of(Measure.values());

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    private final Table costs = new Table(
            "The cost of --inspectable",
            "text",
            "marked s",
            "inspectable s",
            "more time %",
            "marked CPU s",
            "inspectable CPU s",
            "more CPU %");
    private final Table speeds = new Table(
            "sieve monitor without a policy, with -Xmx128m",
            "text",
            "source",
            "view MB",
            "s",
            "Gbit/s of view",
            "monitor CPU s",
            "monitor peak MB");

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1) throw new IOException("--megabytes must be at least 1");
        for (Text text : texts) {
            try (Site site = new Site(places.of(Target.TMPFS), places.launcher);
                    MonitorSite monitored = new MonitorSite(site, generate(site, text))) {
                if (measures.contains(Measure.SEND)) compareSends(text, monitored);
                if (measures.contains(Measure.RELAY)) time(text, "relay", source -> monitored.relay());
                if (measures.contains(Measure.CAPTURE)
                        && Programs.find("tcpdump").isPresent()) {
                    monitored.capture();
                    time(text, "capture", source -> monitored.readCapture());
                }
            }
        }
        String method = "Medians of " + rounds + " runs of " + megabytes + " MB, on loopback and in memory. "
                + Machine.describe() + ".";
        costs.note(
                "CPU time is the client's and the server's together. The server keeps an audit log, and each copy was verified. "
                        + method);
        speeds.note(
                "A relay's time is that of the whole send, whose client and server share the cores with it. A capture's includes"
                        + " starting the JVM, and needs tcpdump and the right to capture. Each view's digest matched the audit log. "
                        + method);
        Path folder = output.folder("monitor");
        System.out.print(costs.write(folder, "inspectable") + "\n" + speeds.write(folder, "monitor"));
        return 0;
    }

    /** Writes the source, and returns the flags that mark it. */
    private List<String> generate(Site site, Text text) throws IOException {
        byte[] megabyte = switch (text) {
            case SPARSE -> Texts.marked(Texts.MEGABYTE, 0.2);
            case DENSE -> Texts.dense(Texts.MEGABYTE);
            case CSV -> table();
        };
        Path source =
                Files.createDirectory(site.file(MonitorSite.SOURCES)).resolve(text == Text.CSV ? "export.csv" : "text");
        Texts.write(source, megabyte, megabytes);
        if (text != Text.CSV) return List.of("--marked");
        return words(
                "--policy %s", Files.writeString(site.file("policy.yaml"), "csv: {public: [sku, qty, price, note]}"));
    }

    private static byte[] table() {
        StringBuilder rows = new StringBuilder("customer,email,sku,qty,price,note\n");
        for (int row = 0; rows.length() < Texts.MEGABYTE; row++) {
            rows.append("Customer " + row + ",c" + row + "@example.org,A-" + row % 977 + "," + row % 12 + ","
                    + row % 300 + ".50,leave it at the gate if nobody answers\n");
        }
        return rows.toString().getBytes(US_ASCII);
    }

    private void compareSends(Text text, MonitorSite site) throws IOException {
        Map<String, List<Run>> runs =
                warmedUp(List.of("marked", "inspectable"), arm -> site.send(arm.equals("inspectable")));
        List<Object> row = new ArrayList<>(List.of(text));
        for (ToDoubleFunction<Run> value : List.<ToDoubleFunction<Run>>of(Run::seconds, Run::cpuSeconds)) {
            double marked = median(runs, "marked", value);
            double inspectable = median(runs, "inspectable", value);
            row.addAll(List.of(marked, inspectable, 100 * (inspectable / marked - 1)));
        }
        costs.row(row.toArray());
    }

    private void time(Text text, String source, Rounds.Trial<String, Run> trial) throws IOException {
        Map<String, List<Run>> runs = warmedUp(List.of(source), trial);
        double bytes = median(runs, source, Run::viewBytes);
        double seconds = median(runs, source, Run::seconds);
        double peak = Sample.of(Objects.requireNonNull(runs.get(source)), Run::peakKibibytes)
                .max();
        speeds.row(
                text,
                source,
                bytes / Texts.MEGABYTE,
                seconds,
                8 * bytes / seconds / 1e9,
                median(runs, source, Run::cpuSeconds),
                peak * 1024 / Texts.MEGABYTE);
    }

    private Map<String, List<Run>> warmedUp(List<String> arms, Rounds.Trial<String, Run> trial) throws IOException {
        for (String arm : arms) trial.run(arm);
        return Rounds.interleave(arms, rounds, trial);
    }

    private static double median(Map<String, List<Run>> runs, String arm, ToDoubleFunction<Run> value) {
        return Sample.of(Objects.requireNonNull(runs.get(arm)), value).median();
    }
}
