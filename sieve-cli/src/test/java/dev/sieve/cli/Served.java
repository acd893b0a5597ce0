package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Terminal;
import dev.sieve.rig.Rig;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;

/** A command that listens, run in this process until the test ends. */
public final class Served implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Thread thread;

    private Served(Object... arguments) {
        Main main = new Main(new Terminal(InputStream.nullInputStream(), out, err, Map.of(), false, false));
        thread = new Thread(
                () -> main.run(Stream.of(arguments).map(String::valueOf).toArray(String[]::new)));
        thread.start();
    }

    /** Returns once it listens. */
    public static Served start(Rig rig, Object... arguments) throws Exception {
        Served served = rig.own(new Served(arguments));
        Rig.await("it listens", () -> served.out.size() > 0 || !served.thread.isAlive());
        if (served.out.size() == 0) throw new AssertionError("no server: " + served.log());
        return served;
    }

    public String url() {
        return out.toString(UTF_8).strip().replaceFirst("^listening on ", "");
    }

    public int port() {
        return URI.create(url()).getPort();
    }

    /** Returns the path in its URL. */
    public String root() {
        return URI.create(url()).getPath();
    }

    public String output() {
        return out.toString(UTF_8);
    }

    public String log() {
        return err.toString(UTF_8);
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join();
    }
}
