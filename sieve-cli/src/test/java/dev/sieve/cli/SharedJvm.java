package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the {@code sieve} commands of shell scripts in one JVM, because starting a JVM for each would be too slow. The
 * commands share its working directory.
 *
 * <p>A stand-in for {@code sieve} writes its process id to this JVM's standard input. The command then runs with that
 * process's arguments, environment and streams, which Linux shows in {@code /proc}. The exit code goes back through a
 * named pipe.
 */
public final class SharedJvm {
    /** The line that interrupts all commands, and so stops their servers. It is echoed when they have ended. */
    public static final String STOP = "stop";

    private SharedJvm() {}

    /** Returns the stand-in's shell script. The subshell keeps the redirection away from the script's own output. */
    public static String standIn(Process jvm, Path pipes) {
        return """
                mkfifo '%1$s'/$$ || exit
                (echo $$ >>/proc/%2$d/fd/0)
                exit "$(cat '%1$s'/$$)"
                """.formatted(pipes, jvm.pid());
    }

    /** Takes the folder of the named pipes. */
    public static void main(String[] args) throws IOException, InterruptedException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        List<Thread> running = new ArrayList<>();
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            if (line.equals(STOP)) {
                running.forEach(Thread::interrupt);
                for (Thread thread : running) thread.join();
                running.clear();
                System.out.println(STOP);
            } else {
                String pid = line;
                Thread thread = new Thread(() -> run(Path.of("/proc", pid), Path.of(args[0], pid)));
                running.add(thread);
                thread.start();
            }
        }
        System.exit(0);
    }

    private static void run(Path process, Path pipe) {
        try (OutputStream exitCode = new FileOutputStream(pipe.toFile());
                InputStream in = new FileInputStream(process + "/fd/0");
                OutputStream out = new FileOutputStream(process + "/fd/1", true);
                OutputStream err = new FileOutputStream(process + "/fd/2", true)) {
            Map<String, String> environment = new HashMap<>();
            for (String variable : wordsIn(process.resolve("environ"))) {
                String[] parts = variable.split("=", 2);
                environment.put(parts[0], parts[1]);
            }
            // The first two words are the shell and the script.
            String[] arguments =
                    wordsIn(process.resolve("cmdline")).stream().skip(2).toArray(String[]::new);
            int status = new Main(new Terminal(in, out, err, environment, false, false)).run(arguments);
            exitCode.write(Integer.toString(status).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> wordsIn(Path file) throws IOException {
        String words = Files.readString(file);
        return List.of(words.substring(0, words.length() - 1).split("\0", -1));
    }
}
