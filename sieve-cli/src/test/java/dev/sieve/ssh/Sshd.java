package dev.sieve.ssh;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.ChildJvm;
import dev.sieve.ReservedPort;
import dev.sieve.cli.Cli;
import dev.sieve.cli.Main;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real sshd on loopback for this account, with its own configuration, keys, home and PATH in one folder. */
public final class Sshd implements AutoCloseable {
    /** The start of a place there. */
    public static final String AT = System.getProperty("user.name") + "@peer:";

    private final Path folder;
    private final ReservedPort port;
    private final Process process;

    public Sshd(Path temporary) throws Exception {
        folder = temporary.toRealPath();
        Path sshd = Stream.concat(Stream.of(System.getenv("PATH").split(":", -1)), Stream.of("/usr/sbin"))
                .map(each -> Path.of(each, "sshd"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(null);
        assumeTrue(sshd != null, "sshd is not installed");
        // As root, sshd insists on this empty folder, which its service would make.
        if (isRoot()) Files.createDirectories(Path.of("/run/sshd"));
        for (String each : List.of("home", "bin", "tmp")) Files.createDirectory(file(each));
        makeKey("host", "");
        authorise("user", "", "");
        port = new ReservedPort();

        script("bin/sieve", """
                echo $$ >>'%s'
                exec %s -Xmx256m -Djava.io.tmpdir='%s' %s "$@"
                """.formatted(file("pids"), ChildJvm.quoted(), file("tmp"), Main.class.getName()));
        Files.writeString(file("pids"), "");
        Files.writeString(file("known_hosts"), "peer " + Files.readString(file("host.pub")));
        Files.writeString(file("sshd_config"), """
                ListenAddress 127.0.0.1:%1$d
                HostKey "%2$s/host"
                AuthorizedKeysFile "%2$s/authorized_keys"
                # No password can succeed: root's is refused, and another user's sshd cannot read it.
                AuthenticationMethods publickey password
                PermitRootLogin prohibit-password
                AllowUsers %3$s
                AllowAgentForwarding no
                AllowStreamLocalForwarding no
                AllowTcpForwarding local
                PermitOpen 127.0.0.1:%1$d
                StrictModes no
                PidFile none
                PermitUserRC no
                AcceptEnv SIEVE_*
                SetEnv "HOME=%2$s/home" "PATH=%2$s/bin:/usr/bin:/bin" LC_ALL=C.UTF-8
                """.formatted(port.number(), folder, System.getProperty("user.name")));
        Files.writeString(file("ssh_config"), """
                HostName 127.0.0.1
                Port %1$d
                HostKeyAlias peer
                UserKnownHostsFile "%2$s/known_hosts"
                GlobalKnownHostsFile /dev/null
                StrictHostKeyChecking yes
                UpdateHostKeys no
                IdentitiesOnly yes
                IdentityAgent none
                PasswordAuthentication no
                # Users set these for interactive logins, and they must not get in the way.
                RequestTTY force
                RemoteCommand false
                KexAlgorithms curve25519-sha256
                """.formatted(port.number(), folder));
        process = new ProcessBuilder(
                        sshd.toString(), "-D", "-e", "-f", file("sshd_config").toString())
                .redirectErrorStream(true)
                .redirectOutput(file("sshd.log").toFile())
                .start();
        Rig.await("sshd listens", () -> log().contains("Server listening") || !process.isAlive());
        if (!process.isAlive()) throw new AssertionError(log());
    }

    static boolean isRoot() throws Exception {
        return Programs.run("id", "-u").strip().equals("0");
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    public Path home() {
        return file("home");
    }

    int port() {
        return port.number();
    }

    void makeKey(String name, String passphrase) throws Exception {
        Programs.run("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", file(name));
    }

    /** Makes a key, and admits it with these options of authorized_keys. */
    void authorise(String name, String passphrase, String options) throws Exception {
        makeKey(name, passphrase);
        Files.writeString(
                file("authorized_keys"), options + " " + Files.readString(file(name + ".pub")), CREATE, APPEND);
    }

    Path script(String name, String body) throws IOException {
        Files.writeString(file(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file(name), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** Returns the value of -e for a key. */
    public String shell(String key) {
        return "ssh -F '" + file("ssh_config") + "' -i '" + file(key) + "'";
    }

    Map<String, String> environment() {
        return new HashMap<>(Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString()));
    }

    /** Runs a command in this process, with the usual key unless it gives its own -e. */
    Finished sieve(String command, Object... arguments) {
        return sieve(environment(), new byte[0], command, arguments);
    }

    Finished sieve(Map<String, String> environment, byte[] input, String command, Object... arguments) {
        return Cli.run(
                environment,
                input,
                Stream.concat(Stream.of(command, "-e", shell("user")), Stream.of(arguments))
                        .toArray());
    }

    String log() throws IOException {
        return Files.readString(file("sshd.log"));
    }

    /** Counts the TCP connections that have logged in. */
    long logins() throws IOException {
        return log().lines()
                .filter(line -> line.startsWith("Accepted publickey"))
                .count();
    }

    /** Waits until the far end has neither a process nor a socket, and this process no ssh. */
    void awaitNothingLeft() throws Exception {
        for (String pid : Files.readAllLines(file("pids"))) {
            Path command = Path.of("/proc", pid, "exe"); // A zombie has none.
            Rig.await("the far end has exited", () -> !Files.exists(command));
        }
        Rig.await(
                "ssh has exited",
                () -> ProcessHandle.current()
                        .children()
                        .noneMatch(child -> child.info().command().orElse("").endsWith("/ssh")));
        List<String> sockets = Rig.filesIn(file("tmp")).stream()
                .filter(name -> name.endsWith(".socket"))
                .toList();
        if (!sockets.isEmpty()) throw new AssertionError("left behind: " + sockets);
    }

    @Override
    public void close() throws IOException {
        List<ProcessHandle> sessions = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        sessions.forEach(ProcessHandle::destroyForcibly);
        port.close();
    }
}
