package dev.sieve.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.ReservedPort;
import dev.sieve.cli.SharedJvm;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * A shell for the manual's commands, in which one folder stands for every machine. Absolute paths are moved into that
 * folder, host names lead to loopback, and the manual's ports become free ones.
 */
final class Sandbox implements AutoCloseable {
    private static final List<String> HOSTS = List.of("localhost", "archive.example.org", "backup.example.org");
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("(?<=[\\s=:])/(?!/|dev/)");
    private static final Pattern PORT = Pattern.compile("\\b748\\d\\b");
    private static final Pattern SERVER = Pattern.compile("^sieve (serve |monitor .*--listen)");

    private final Path tools;
    private final Path home;
    private final Process jvm;
    private final Map<String, ReservedPort> ports = new HashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private final Map<Process, Path> servers = new HashMap<>();

    Sandbox(Path temporary) throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "this needs Linux's /proc");
        tools = Files.createDirectory(temporary.toRealPath().resolve("tools"));
        home = Files.createDirectory(tools.resolveSibling("home"));
        Path hosts = Files.writeString(tools.resolve("hosts"), "127.0.0.1 " + String.join(" ", HOSTS) + "\n");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx512m",
                        "-Djdk.net.hosts.file=" + hosts,
                        "-cp",
                        System.getProperty("java.class.path"),
                        SharedJvm.class.getName(),
                        tools.toString())
                .directory(home.toFile())
                .redirectError(tools.resolve("jvm.log").toFile());
        builder.environment().put("PATH", searchPath()); // Java looks there for the programs that a command starts.
        jvm = builder.start();
        program("sieve", SharedJvm.standIn(jvm, tools));
        program("sudo", "exec \"$@\"");
    }

    /** Returns where a path of the manual is, whether it is absolute or relative. */
    Path path(String name) {
        return Path.of(home.toString(), name);
    }

    Path write(String name, String content) throws IOException {
        PathUtils.createParentDirectories(path(name));
        return Files.writeString(path(name), relocate(content));
    }

    /** Puts a shell script on the PATH. */
    Path program(String name, String script) throws IOException {
        Path file = Files.writeString(tools.resolve(name), "#!/bin/sh\n" + script + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    void export(String variable, String value) {
        variables.put(variable, value);
    }

    /** Runs commands that must succeed, and returns all that they print. */
    String run(List<String> commands) throws Exception {
        assertThat(commands).isNotEmpty();
        StringBuilder printed = new StringBuilder();
        for (String command : commands) printed.append(run(command, 0));
        return printed.toString();
    }

    /** Returns what a command prints. A watcher is left running, and so is a server once it listens. */
    String run(String command, int exitCode) throws Exception {
        Path output = Files.createTempFile(tools, "output", null);
        ProcessBuilder builder = new ProcessBuilder(
                        "bash", "-o", "pipefail", "-ec", relocate(command.replaceFirst(" &$", "")))
                .directory(home.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("PATH", searchPath());
        environment.put("HOME", home.toString());
        environment.put("SIEVE_PORT", port("7483"));
        environment.put("SIEVE_LISTEN", "127.0.0.1:" + port("7483"));
        environment.putAll(variables);
        Process process = builder.start();
        if (SERVER.matcher(command).find()) {
            servers.put(process, output);
            Rig.await(command, () -> Files.readString(output).contains("listening on") || !process.isAlive());
            assertThat(Files.readString(output)).as(command).contains("listening on");
        } else if (command.startsWith("sieve watch ")) {
            servers.put(process, output);
        } else {
            Rig.await(command, () -> !process.isAlive());
            assertThat(process.exitValue())
                    .as("%s%n%s", command, Files.readString(output))
                    .isEqualTo(exitCode);
        }
        return Files.readString(output);
    }

    /** Returns what the running servers have printed. */
    String serverOutput() throws IOException {
        StringBuilder printed = new StringBuilder();
        for (Path output : servers.values()) printed.append(Files.readString(output));
        return printed.toString();
    }

    void stopServers() throws IOException, InterruptedException {
        jvm.outputWriter(UTF_8).append(SharedJvm.STOP + "\n").flush();
        assertThat(jvm.inputReader(UTF_8).readLine()).isEqualTo(SharedJvm.STOP);
        for (Process server : servers.keySet()) server.waitFor();
        servers.clear();
    }

    /** Leaves an empty folder for the next page. */
    void reset() throws IOException, InterruptedException {
        stopServers();
        variables.clear();
        // The folder itself stays, because it is the shared JVM's working directory.
        try (Stream<Path> children = Files.list(home)) {
            for (Path child : children.toList()) PathUtils.delete(child);
        }
    }

    private String searchPath() {
        return tools + ":" + System.getenv("PATH");
    }

    private String relocate(String text) throws IOException {
        StringBuilder result = new StringBuilder();
        Matcher port = PORT.matcher(text);
        while (port.find()) port.appendReplacement(result, port(port.group()));
        return ABSOLUTE_PATH.matcher(port.appendTail(result)).replaceAll(Matcher.quoteReplacement(home + "/"));
    }

    private String port(String inManual) throws IOException {
        if (!ports.containsKey(inManual)) ports.put(inManual, new ReservedPort());
        return Integer.toString(ports.get(inManual).number());
    }

    @Override
    public void close() throws IOException {
        jvm.destroyForcibly().onExit().join();
        for (ReservedPort port : ports.values()) port.close();
    }
}
