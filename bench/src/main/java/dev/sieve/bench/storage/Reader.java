package dev.sieve.bench.storage;

import static dev.sieve.bench.process.Programs.words;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.ProcessTree;
import dev.sieve.bench.process.Programs;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running {@link Probe}, with the server that it reads from if its method has one. */
final class Reader implements Closeable {
    private static final Pattern URL = Pattern.compile("listening on (\\S+)\\n");

    private final ObjectMapper json = new ObjectMapper();
    private final @Nullable Daemon server;
    private final ProcessBuilder program;
    private final Process probe;
    private final BufferedReader answers;
    private final Path log;

    Reader(Method method, Stores stores, Path launcher) throws IOException {
        String location = stores.location(method);
        if (method.kind == Method.Kind.SERVED) {
            int port = Daemon.freePort();
            List<String> serve =
                    words("%s vault serve %s -i %s --listen 127.0.0.1:%s", launcher, location, stores.key(), port);
            server = new Daemon(new ProcessBuilder(serve), port, stores.log(method + "-server"));
            location = server.awaitOutput(URL);
        } else {
            server = null;
        }
        log = stores.log(method.toString());
        // The heap is sized as the launcher sizes it.
        program = new ProcessBuilder(words(
                "%s/bin/java -XX:+UseSerialGC -Xms32m -Xmn16m -cp %s %s %s %s %s",
                System.getProperty("java.home"),
                System.getProperty("java.class.path"),
                Probe.class.getName(),
                method.name(),
                location,
                stores.key()));
        probe = program.redirectError(log.toFile()).start();
        answers = probe.inputReader(UTF_8);
    }

    Probe.Timing run(Probe.Order order) throws IOException {
        probe.getOutputStream().write((json.writeValueAsString(order) + "\n").getBytes(UTF_8));
        probe.getOutputStream().flush();
        String answer = answers.readLine();
        if (answer == null) throw Programs.failure(program, "ended", log);
        return json.readValue(answer, Probe.Timing.class);
    }

    /** Returns the peak so far of the process that decrypts. */
    double peakMegabytes() {
        long kibibytes =
                server != null ? server.peakKibibytes() : ProcessTree.peakKibibytes(Stream.of(probe.toHandle()));
        return kibibytes * 1024.0 / Texts.MEGABYTE;
    }

    @Override
    public void close() {
        ProcessTree.stop(probe);
        if (server != null) server.close();
    }
}
