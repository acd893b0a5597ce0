package dev.sieve.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Programs;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.RawText;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operator's program, and one run of it. Names reach it only as data: no shell is involved. */
final class HookProgram {
    private static final int TAIL_BYTES = 1024;

    /** A child left in the background may hold the output open for ever. */
    private static final long OUTPUT_GRACE_MILLIS = 1000;

    private final Path executable;
    private final Duration limit;

    private HookProgram(Path executable, Duration limit) {
        this.executable = executable.toAbsolutePath();
        this.limit = limit;
    }

    /** Looks a bare name up as a shell would, except that an empty entry does not mean the current folder. */
    static HookProgram find(Path program, String searchPath, Duration limit) throws SieveException {
        if (program.getParent() != null) {
            if (isRunnable(program)) return new HookProgram(program, limit);
            throw unusable(
                    program,
                    Files.exists(program)
                            ? "it is not an executable file; check it, and try 'chmod +x'"
                            : "no such file; check the path");
        }
        for (String folder : searchPath.split(File.pathSeparator, -1)) {
            Path candidate = Path.of(folder).resolve(program);
            if (!folder.isEmpty() && isRunnable(candidate)) return new HookProgram(candidate, limit);
        }
        throw unusable(program, "it is not on PATH; give a path such as ./hook.sh, without arguments");
    }

    /** Returns what went wrong, if anything. An interrupt kills the program. */
    Optional<String> run(Path file, Map<String, String> variables) throws InterruptedException {
        if (!survivesAsText(file)) return Optional.of("was not run, as the name is not text in this locale");
        Process process;
        try {
            ProcessBuilder builder = Programs.builder(List.of(executable.toString(), file.toString()), variables)
                    .redirectErrorStream(true);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException | IllegalArgumentException e) {
            return Optional.of("could not start: " + Causes.of(e));
        }
        try {
            Tail tail = new Tail(process.getInputStream());
            if (!process.waitFor(limit.toMillis(), MILLISECONDS)) {
                return Optional.of("was killed after " + limit.toSeconds() + " s" + tail.quote());
            }
            if (process.exitValue() == 0) return Optional.empty();
            tail.reader.join(OUTPUT_GRACE_MILLIS);
            return Optional.of("exited with " + process.exitValue() + tail.quote());
        } finally {
            Programs.kill(process);
        }
    }

    @Override
    public String toString() {
        return executable.toString();
    }

    /** Java passes arguments as text, and a name that changed on the way could be that of another file. */
    private static boolean survivesAsText(Path file) {
        try {
            return Path.of(file.toString()).equals(file);
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static boolean isRunnable(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    private static SieveException unusable(Path program, String why) {
        return new SieveException(
                SieveException.Kind.USAGE, Printable.of("cannot run '" + program + "' for received files: " + why));
    }

    /** Drains a program's output, so that it never blocks, and keeps the end. */
    private static final class Tail {
        private final Thread reader;
        private volatile String text = "";

        Tail(InputStream output) {
            reader = Workers.once("sieve-hook-output", () -> drain(output));
        }

        String quote() {
            String said = text.strip();
            return said.isEmpty() ? "" : " saying \"" + said + "\"";
        }

        private void drain(InputStream output) {
            byte[] buffer = new byte[8 * TAIL_BYTES];
            try (output) {
                for (int kept = 0, read; (read = output.read(buffer, kept, buffer.length - kept)) >= 0; ) {
                    int end = kept + read;
                    kept = Math.min(end, TAIL_BYTES);
                    System.arraycopy(buffer, end - kept, buffer, 0, kept);
                    text = RawText.decode(Arrays.copyOf(buffer, kept));
                }
            } catch (IOException e) {
                // The pipe went with the program, and what was read by then is the tail.
            }
        }
    }
}
