package dev.sieve.rig;

import dev.sieve.ChildJvm;
import dev.sieve.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
        List<String> command = new ArrayList<>(prefix);
        command.addAll(ChildJvm.command());
        command.addAll(List.of("-Xmx256m", Main.class.getName()));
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
