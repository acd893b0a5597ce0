package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;
import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Scratch;
import dev.sieve.bench.ShapedLink;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A private folder with an inbox, and the servers that write there. Every program runs in that folder. */
final class Site implements Closeable {
    private static final int PROBE_MEGABITS = 1000;

    private final Scratch scratch;
    private final Path sources;
    private final Path launcher;
    private final @Nullable Path baseline;
    private final Network network;
    private final String token = UUID.randomUUID().toString();
    private final Map<Service, Daemon> daemons = new EnumMap<>(Service.class);

    Site(Path parent, Path launcher) throws IOException {
        this(parent, null, launcher, null, Network.LOOPBACK);
    }

    /**
     * Makes the folder in {@code parent}.
     *
     * @param sources the folder that is served for gets, or null for the inbox
     * @param baseline the launcher of another build of Sieve, if there is one
     */
    Site(Path parent, @Nullable Path sources, Path launcher, @Nullable Path baseline, Network network)
            throws IOException {
        this.baseline = baseline == null ? null : baseline.toAbsolutePath();
        this.network = network;
        Programs.require("time", "cmp", "diff", "sync");
        this.launcher = launcher.toAbsolutePath();
        scratch = new Scratch(parent);
        Path inbox = scratch.folder("inbox");
        this.sources = sources == null ? inbox : sources;
    }

    Path launcher(Service service) {
        return service.isBaseline() ? requireNonNull(baseline) : launcher;
    }

    Path sources() {
        return sources;
    }

    Network network() {
        return network;
    }

    /** Returns those of the tools that can run here, and notes the others. Without a baseline, its tools are not meant. */
    List<Tool> ready(List<Tool> tools, List<String> notes) {
        List<Tool> ready = new ArrayList<>();
        for (Tool tool : tools) {
            if (tool.service().isBaseline() && baseline == null) continue;
            if (tool.missing().isEmpty()) {
                ready.add(tool);
            } else {
                notes.add(tool + " is left out: " + String.join(", ", tool.missing()) + " is not installed.");
                System.err.println(notes.get(notes.size() - 1));
            }
        }
        if (baseline != null) notes.add("The baseline was " + baseline + ".");
        return ready;
    }

    /** Returns a word that no other user of this machine can guess. */
    String token() {
        return token;
    }

    Path file(String name) {
        return scratch.path().resolve(name);
    }

    Path inbox() {
        return file("inbox");
    }

    /** Returns a server, which it starts if it is not yet running. */
    Daemon daemon(Service service) throws IOException {
        Daemon daemon = daemons.get(service);
        if (daemon == null) {
            int port = Daemon.freePort();
            ProcessBuilder server = service.configure(program(network.atServer(service.prepare(this, port))));
            daemon = new Daemon(server, port, file(service + ".log"));
            daemons.put(service, daemon);
        }
        return daemon;
    }

    /** Sends a few bytes through a relay, and returns the TLS cipher suite that this saw. */
    String cipherSuite(Tool tool) throws IOException {
        Path probe = Files.writeString(file("probe"), "probe");
        try (ShapedLink link = new ShapedLink(daemon(tool.service()).port(), PROBE_MEGABITS)) {
            Programs.run(tool.service().configure(program(tool.command(this, link.port(), probe))), file("client.log"));
            return link.cipherSuites();
        }
    }

    /** Throws unless the inbox holds an exact copy. */
    void verify(Path source) throws IOException {
        String compare = Files.isDirectory(source) ? "diff -rq" : "cmp";
        run(words(compare + " %s %s", source, inbox().resolve(source.getFileName())));
    }

    void run(List<String> command) throws IOException {
        Programs.run(program(command), file("program.log"));
    }

    /** Returns a program that sees none of the user's own configuration files. */
    ProcessBuilder program(List<String> command) {
        ProcessBuilder program =
                new ProcessBuilder(command).directory(scratch.path().toFile());
        program.environment().put("XDG_CONFIG_HOME", scratch.path().toString());
        program.environment().keySet().removeIf(name -> name.matches("(SIEVE|RSYNC|RCLONE)_.*"));
        return program;
    }

    @Override
    public void close() throws IOException {
        daemons.values().forEach(Daemon::close);
        scratch.close();
    }
}
