package dev.sieve.bench.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.bench.Cleanup;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds and runs other programs. */
public final class Programs {
    private static final Duration LIMIT = Duration.ofMinutes(30);

    private Programs() {}

    /** Looks on the path, and where sshd lives. An absolute name is taken as it is. */
    public static Optional<Path> find(String name) {
        return Pattern.compile(":")
                .splitAsStream(System.getenv().getOrDefault("PATH", "") + ":/usr/sbin")
                .map(folder -> Path.of(folder).resolve(name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    public static List<String> missing(List<String> names) {
        return names.stream().filter(name -> find(name).isEmpty()).toList();
    }

    /** Throws unless all are installed. */
    public static void require(String... names) throws IOException {
        List<String> missing = missing(List.of(names));
        if (!missing.isEmpty()) throw new IOException("measuring needs the programs " + missing + "; install them");
    }

    /** Returns the words of a command line in which each {@code %s} stands for a value, whatever that holds. */
    public static List<String> words(String line, Object... values) {
        Iterator<Object> next = List.of(values).iterator();
        List<String> words = new ArrayList<>();
        for (String word : line.split(" ", -1)) {
            words.add(word.contains("%s") ? word.replace("%s", next.next().toString()) : word);
        }
        return words;
    }

    /** Starts a program with no input and with all its output going to {@code log}. */
    public static Process start(ProcessBuilder program, Path log) throws IOException {
        return program.redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Runs a program to its end and returns what it printed. Any exit code but 0 throws. */
    public static String run(ProcessBuilder program, Path log) throws IOException {
        return run(program, log, process -> {});
    }

    /** The same for a command line that runs in a folder, where it leaves a log. */
    public static String run(List<String> command, Path folder) throws IOException {
        return run(new ProcessBuilder(command).directory(folder.toFile()), folder.resolve("program.log"));
    }

    /** The same, with something to do as soon as it has started. */
    public static String run(ProcessBuilder program, Path log, Consumer<Process> meanwhile) throws IOException {
        Process process = start(program, log);
        Closeable stop = () -> ProcessTree.stop(process);
        Cleanup.register(stop);
        try {
            meanwhile.accept(process);
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) throw failure(program, "hangs", log);
            if (process.exitValue() != 0) throw failure(program, "ended with " + process.exitValue(), log);
            return Files.readString(log, ISO_8859_1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(program, "was interrupted", log);
        } finally {
            Cleanup.forget(stop);
            stop.close();
        }
    }

    public static IOException failure(ProcessBuilder program, String what, Path log) throws IOException {
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        String last = String.join(" / ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
        return new IOException(String.join(" ", program.command()) + " " + what + ": " + last);
    }
}
