package dev.sieve.bench.vault;

import static dev.sieve.bench.process.Programs.words;
import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.process.Usage;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.age.X25519Recipient;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares whole processes with default flags, start-up included. */
@Command(name = "age", description = "Times sieve vault encrypt and decrypt against the age tool.", sortOptions = false)
public final class AgeCommand implements Callable<Integer> {
    private static final String SINK = "/dev/null";

    /** Both kinds of program take {@code -r}, {@code -i} and {@code -o} alike. */
    private record Tool(String name, List<String> encrypt, List<String> decrypt) {
        @Override
        public String toString() {
            return name;
        }
    }

    private record Run(double seconds, Usage usage) {}

    private enum Step {
        ENCRYPT("encrypt into tmpfs", "plain", "sealed"),
        DECRYPT("decrypt into tmpfs", "sealed", "opened"),
        ENCRYPT_TO_SINK("encrypt to a sink", "plain", SINK),
        DECRYPT_TO_SINK("decrypt to a sink", "sealed", SINK);

        final String title;
        final String from;
        final String to;

        Step(String title, String from, String to) {
            this.title = title;
            this.from = from;
            this.to = to;
        }
    }

    @Option(
            names = "--age",
            split = ",",
            paramLabel = "PROGRAM",
            description = "The rivals; ratios are to the first (default: age).")
    private List<String> rivals = List.of("age");

    @Option(
            names = "--suites",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES} (default: the first two).")
    private List<Suite> suites = List.of(Suite.AGE, Suite.AES_256_GCM);

    @Option(names = "--megabytes", description = "The size of the file (default: 2000).")
    private int megabytes = 2000;

    @Option(names = "--rounds", description = "Timed runs of each step by each tool (default: 5).")
    private int rounds = 5;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Programs.require("time", "cmp");
        Plaintext text = Plaintext.ofMegabytes(megabytes);
        try (Scratch scratch = new Scratch(places.tmpfs);
                X25519Identity identity = X25519Identity.generate()) {
            Files.writeString(scratch.path().resolve("key"), identity.exposeText());
            Texts.write(scratch.path().resolve("plain"), Texts.prose(Texts.MEGABYTE), megabytes);
            List<Tool> tools = tools(identity.recipient(), scratch.path());
            report(Rounds.interleave(tools, rounds, tool -> roundTrip(tool, scratch, text)));
        }
        return 0;
    }

    /** Asking for versions also brings the programs into memory, and has the launcher build if it must. */
    private List<Tool> tools(X25519Recipient recipient, Path folder) throws IOException {
        List<Tool> tools = new ArrayList<>();
        for (String rival : rivals) {
            String named = rival.contains("/") ? Path.of(rival).toAbsolutePath().toString() : rival;
            Programs.require(named);
            String version = Programs.run(words("%s --version", named), folder).strip();
            // Some builds say only "(devel)".
            String name = version.matches("v?\\d.*")
                    ? "age " + version
                    : Path.of(rival).getFileName().toString();
            tools.add(new Tool(name, words("%s -r %s", named, recipient), words("%s -d -i key", named)));
        }
        Path sieve = places.launcher.toAbsolutePath();
        Programs.run(words("%s --prepare", sieve), folder);
        for (Suite suite : suites) {
            tools.add(new Tool(
                    "Sieve, " + suite.cipherName(),
                    words("%s vault encrypt -r %s --cipher %s", sieve, recipient, suite.cipherName()),
                    words("%s vault decrypt -i key", sieve)));
        }
        return tools;
    }

    private static Map<Step, Run> roundTrip(Tool tool, Scratch scratch, Plaintext text) throws IOException {
        Path folder = scratch.path();
        Map<Step, Run> runs = new EnumMap<>(Step.class);
        for (Step step : Step.values()) {
            if (!step.to.equals(SINK)) {
                Files.deleteIfExists(folder.resolve(step.to));
                Pages.touch(scratch, text.bytes());
            }
            List<String> command = new ArrayList<>(step.from.equals("plain") ? tool.encrypt() : tool.decrypt());
            command.addAll(List.of("-o", step.to, step.from));
            long start = System.nanoTime();
            Programs.run(Usage.recorded(command, folder.resolve("usage")), folder);
            runs.put(step, new Run((System.nanoTime() - start) / 1e9, Usage.read(folder.resolve("usage"))));
        }
        Programs.run(words("cmp plain opened"), folder);
        return runs;
    }

    private void report(Map<Tool, List<Map<Step, Run>>> results) throws IOException {
        Table table = new Table(
                "Against age, " + megabytes + " MB",
                "step",
                "tool",
                "s",
                "least",
                "greatest",
                "ratio",
                "user s",
                "system s",
                "peak MB");
        List<Plot> plots = new ArrayList<>();
        for (Step step : Step.values()) {
            Plot plot = new Plot(megabytes + " MB: " + step.title, "", "seconds");
            double rival = Sample.of(
                            results.values().iterator().next(),
                            trip -> requireNonNull(trip.get(step)).seconds())
                    .median();
            results.forEach((tool, trips) -> {
                List<Run> runs = trips.stream()
                        .map(trip -> requireNonNull(trip.get(step)))
                        .toList();
                Sample seconds = Sample.of(runs, Run::seconds);
                table.row(
                        step.title,
                        tool.name(),
                        seconds.median(),
                        seconds.min(),
                        seconds.max(),
                        rival / seconds.median(),
                        Sample.of(runs, run -> run.usage().userSeconds()).median(),
                        Sample.of(runs, run -> run.usage().systemSeconds()).median(),
                        Sample.of(runs, run -> run.usage().peakKibibytes() * 1024.0 / Texts.MEGABYTE)
                                .max());
                plot.range(tool.name().startsWith("Sieve") ? "Sieve" : "age", tool.name(), seconds);
            });
            plots.add(plot);
        }
        Path folder = output.folder("age");
        Plot.write(folder.resolve("age.png"), 2, plots);
        table.note("Medians of " + rounds + " rounds, each checked. " + places.describe(Target.TMPFS));
        System.out.print(table.note(Machine.describe() + ".").write(folder, "age"));
    }
}
