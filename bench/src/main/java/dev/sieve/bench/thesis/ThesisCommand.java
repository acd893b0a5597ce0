package dev.sieve.bench.thesis;

import dev.sieve.bench.Jmh;
import dev.sieve.bench.Readings;
import dev.sieve.bench.report.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the thesis's experiments and the microbenchmarks. Each suite writes files of its own. */
@Command(name = "thesis", description = "Repeats the experiments of Lim (2011) in JMH.", sortOptions = false)
public final class ThesisCommand implements Callable<Integer> {
    private static final String STEPS = "steps";

    @Option(
            names = "--suites",
            split = ",",
            paramLabel = "NAME",
            description = "Of share, size, cipher, slow, channels, splits, batch, unequal, steps (default: all).")
    private List<String> suites = names();

    @Option(
            names = "--settings",
            split = ",",
            paramLabel = "NAME",
            description = "Of today, des, aes (default: the first two; all for cipher and with --full).")
    private List<Setting> settings = List.of();

    @Option(names = "--rounds", description = "Transfers for each point (default: by profile and link).")
    private int rounds;

    @Option(names = "--full", description = "All of the thesis's values, and more rounds. It takes over an hour.")
    private boolean full;

    @Option(names = "--tiny", description = "Every point once on small files, to test the instruments.")
    private boolean tiny;

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (!names().containsAll(suites))
            throw new IOException("no such suite in " + suites + "; choose of " + names());
        if (full && tiny) throw new IOException("give --full or --tiny, not both");
        Profile profile = full ? Profile.FULL : Profile.QUICK;
        if (tiny) profile = Profile.TINY;
        Path folder = output.folder("thesis");
        for (Suite suite : Suite.values()) {
            if (suites.contains(suite.toString())) System.out.print(run(suite, profile, folder));
        }
        if (suites.contains(STEPS)) {
            System.err.println(STEPS);
            System.out.print(Steps.run(profile, folder));
        }
        return 0;
    }

    private String run(Suite suite, Profile profile, Path folder) throws IOException {
        SuiteReport report = new SuiteReport(suite, profile);
        for (Setting setting : settings(suite, profile)) {
            System.err.println(
                    suite + ": " + setting.describe(suite.arms(profile).get(0)));
            Path log = output.folder("thesis/jmh")
                    .resolve(suite + "-" + setting.name().toLowerCase(Locale.ROOT) + ".log");
            report.add(setting, Jmh.run(options(suite, setting, profile), log).get(0));
        }
        return report.write(folder);
    }

    private List<Setting> settings(Suite suite, Profile profile) {
        if (!settings.isEmpty()) return settings;
        if (suite == Suite.CIPHER || profile == Profile.FULL) return List.of(Setting.values());
        return List.of(Setting.TODAY, Setting.DES);
    }

    private ChainedOptionsBuilder options(Suite suite, Setting setting, Profile profile) {
        boolean shaped = setting.megabits(suite.arms(profile).get(0)) > 0;
        int usualRounds = shaped ? profile.shapedRounds : profile.unshapedRounds;
        return Jmh.options(TransferBenchmark.class, "round")
                .param("suite", suite.name())
                .param("setting", setting.name())
                .param("profile", profile.name())
                .addProfiler(Readings.class)
                // Allowing 3DES changes a whole JVM, so that has its own even in a test.
                .forks(profile == Profile.TINY && setting != Setting.DES ? 0 : 1)
                .warmupIterations(shaped || profile == Profile.TINY ? 0 : 5)
                .measurementIterations(rounds > 0 ? rounds : usualRounds)
                .timeout(TimeValue.hours(1));
    }

    private static List<String> names() {
        return Stream.concat(Stream.of(Suite.values()).map(Suite::toString), Stream.of(STEPS))
                .toList();
    }
}
