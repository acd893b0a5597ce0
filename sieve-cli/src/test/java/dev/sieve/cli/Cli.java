package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Terminal;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a command line in this process, with its own streams and environment. */
public final class Cli {
    private Cli() {}

    /** Runs with a home that holds no config file. */
    public static Finished run(Rig rig, Object... arguments) {
        return run(Map.of("HOME", rig.root().toString()), new byte[0], arguments);
    }

    public static Finished run(Map<String, String> environment, byte[] input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input), out, err, environment, false, false);
        int exitCode =
                new Main(terminal).run(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Finished(exitCode, out.toByteArray(), err.toString(UTF_8));
    }
}
