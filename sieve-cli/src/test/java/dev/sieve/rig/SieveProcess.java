package dev.sieve.rig;

import dev.sieve.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The {@code sieve} command in a JVM of its own, for tests of signals, kills, locales and limits. */
public final class SieveProcess implements AutoCloseable {
    private static final String LISTENING = "listening on ";

    private final Process process;
    private final Path out;
    private final Path err;

    private SieveProcess(Rig rig, List<String> program, Object... arguments) throws IOException {
        out = Files.createTempFile(rig.root(), "out", null);
        err = Files.createTempFile(rig.root(), "err", null);
        List<String> command = new ArrayList<>(program);
        for (Object argument : arguments) command.add(String.valueOf(argument));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().put("XDG_CONFIG_HOME", rig.root().toString());
        process = builder.start();
    }

    public static SieveProcess start(Rig rig, Object... arguments) throws IOException {
        return under(List.of(), rig, arguments);
    }

    /** Starts it through a program that execs it, such as {@code env} or {@code prlimit}. */
    public static SieveProcess under(List<String> prefix, Rig rig, Object... arguments) throws IOException {
        return from(System.getProperty("java.class.path"), prefix, rig, arguments);
    }

    /** Starts it from jars, as it is shipped. Loading a class from a folder takes a descriptor, and from a jar none. */
    public static SieveProcess packed(List<String> prefix, Rig rig, Object... arguments) throws IOException {
        ToolProvider archiver = ToolProvider.findFirst("jar").orElseThrow();
        List<String> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (Files.isDirectory(Path.of(entry, "dev"))) {
                String jar = rig.root().resolve(jars.size() + ".jar").toString();
                int status = archiver.run(System.out, System.err, "c0Mf", jar, "-C", entry, "dev");
                if (status != 0) throw new IOException("cannot pack " + entry);
                jars.add(jar);
            } else if (entry.endsWith(".jar")) {
                jars.add(entry);
            }
        }
        return from(String.join(File.pathSeparator, jars), prefix, rig, arguments);
    }

    private static SieveProcess from(String classPath, List<String> prefix, Rig rig, Object... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"));
        command.add("-Dslf4j.internal.verbosity=ERROR"); // ArchUnit brings SLF4J, which the product lacks.
        command.addAll(List.of("-cp", classPath, Main.class.getName()));
        return rig.own(new SieveProcess(rig, command, arguments));
    }

    /** Starts another build of Sieve, through its launcher. */
    public static SieveProcess ofBuild(Path launcher, Rig rig, Object... arguments) throws IOException {
        return rig.own(new SieveProcess(rig, List.of(launcher.toString()), arguments));
    }

    public Process process() {
        return process;
    }

    /** Waits until a server is ready, and returns its port. */
    public int port() throws Exception {
        Rig.await("the server listens", () -> Files.readString(out).endsWith("\n") || !process.isAlive());
        String line = Files.readString(out).strip();
        if (!line.startsWith(LISTENING)) throw new AssertionError("no server: " + Files.readString(err));
        return Integer.parseInt(line.substring(line.lastIndexOf(':') + 1));
    }

    public String outputSoFar() throws IOException {
        return Files.readString(out);
    }

    public String errorsSoFar() throws IOException {
        return Files.readString(err);
    }

    public Finished finish() throws Exception {
        return new Finished(process.waitFor(), Files.readAllBytes(out), Files.readString(err));
    }

    /** Kills it, and waits until it is gone. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
