package dev.sieve.cli.options;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.client.SshLogin;
import dev.sieve.internal.text.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command that dials needs. */
public final class ConnectionOptions {
    @Mixin
    private KeyOptions keys = new KeyOptions();

    @Option(names = "--port", paramLabel = "PORT", description = "The server's port, for HOST:PATH (default: 7483).")
    private int port = SieveClient.DEFAULT_PORT;

    @Option(
            names = {"-e", "--rsh"},
            paramLabel = "COMMAND",
            description = "Connect over ssh with this command, such as 'ssh -p 2222' (default: ssh).")
    private String shell = "ssh";

    @Option(
            names = "--sieve-path",
            paramLabel = "PROGRAM",
            description = "Over ssh: the command that starts Sieve at the far end (default: sieve).")
    private String farProgram = "sieve";

    @Option(
            names = "--timeout",
            paramLabel = "T",
            description = "Give up when the server is silent this long (default: 1m).")
    private @Nullable Duration timeout;

    @Option(
            names = "--retries",
            paramLabel = "N",
            description =
                    "If the connection fails, retry up to this many times, waiting longer each time (default: 0).")
    private int retries;

    @Mixin
    private FilterOptions filters = new FilterOptions();

    /** The command that these options are part of. */
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    public ClientBuilder builder(Remote remote, Map<String, String> environment) throws SieveException {
        ClientBuilder builder =
                start(remote.server(), environment).retries(retries).excludes(filters.patterns());
        return timeout == null ? builder : builder.timeout(timeout);
    }

    private ClientBuilder start(Remote.Server server, Map<String, String> environment) throws SieveException {
        if (!server.ssh()) {
            return SieveClient.builder(
                    server.host(), server.port() == HostPort.NO_PORT ? port : server.port(), keys.load(environment));
        }
        int sshPort = server.port() == Remote.Server.PORT_OF_FLAG ? port : server.port();
        if (server.port() != HostPort.NO_PORT && (sshPort < 1 || sshPort > 0xffff))
            throw Usage.error("a port is from 1 to 65535; give the port that sshd listens on");
        if (farProgram.isBlank())
            throw Usage.error("--sieve-path is empty, perhaps because a variable is not set; name a program");
        PrintWriter errors = requireNonNull(command).commandLine().getErr();
        Consumer<String> sshMessages = line -> errors.println(Printable.of(line));
        return new SshLogin(
                        ShellWords.split(shell),
                        server.user(),
                        server.host(),
                        sshPort,
                        farProgram,
                        environment,
                        sshMessages)
                .client();
    }

    /** Returns a note if {@code HOST:PORT/PATH} was written, which quietly fills a folder named after the port. */
    @Nullable
    String portInPath(Remote remote) {
        if (remote.server().ssh()) return null;
        if (remote.server().port() != HostPort.NO_PORT || !remote.path().matches(port + "([/:].*)?")) return null;
        return port + " is taken as a name on the server; for a port, write sieve://HOST:" + port + "/PATH";
    }
}
