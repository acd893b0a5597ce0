package dev.sieve.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs JMH benchmarks from code. */
public final class Jmh {
    private Jmh() {}

    /** Starts on the options for the methods of a class that match {@code methods}. Any error fails the run. */
    public static ChainedOptionsBuilder options(Class<?> benchmarks, String methods) {
        return new OptionsBuilder()
                .include(Pattern.quote(benchmarks.getName()) + "\\.(" + methods + ")$")
                .shouldFailOnError(true);
    }

    /** Runs them, with JMH's own account of the run going to {@code log}. */
    public static List<RunResult> run(ChainedOptionsBuilder options, Path log) throws IOException {
        // JMH's lock is one file for the whole machine, so another user's run would fail ours.
        System.setProperty("jmh.ignoreLock", "true");
        try {
            return List.copyOf(new Runner(options.output(log.toString()).build()).run());
        } catch (RunnerException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            if (cause.getSuppressed().length > 0) cause = cause.getSuppressed()[0];
            throw new IOException("a benchmark failed: " + cause + "; see " + log, e);
        }
    }
}
