package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.store.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** An account on another machine, and the command lines that start Sieve there. It is no part of the API. */
@Internal
public final class SshLogin extends Endpoint {
    /** The only word that the remote shell gets besides the program. Paths and options travel in the protocol. */
    public static final String FAR_COMMAND = "ssh-session";

    /** Ssh may put both names into a ProxyCommand, which a shell reads. Recent versions refuse these too. */
    private static final String SHELL_CHARACTERS = "'`\";&<>|(){}";

    /** Batch mode still lets a security key ask for a touch, so those keys are left out. */
    private static final List<String> SILENT =
            List.of("-oBatchMode=yes", "-oPubkeyAcceptedKeyTypes=-sk-*,webauthn-sk-*");

    /** As with scp, what the user's config sets up for interactive logins does not apply. */
    private static final List<String> NOT_INTERACTIVE = List.of("-T", "-oRemoteCommand=none");

    /** The first connection has set up the user's forwardings, and has run their local command. */
    private static final List<String> BARE = List.of("-oClearAllForwardings=yes", "-oPermitLocalCommand=no");

    /** What a connection is for. Only the first may ask the user anything. */
    enum Use {
        FIRST,
        RECONNECT,
        JOIN
    }

    private final List<String> shell;
    private final String user;
    private final String host;
    private final int port;
    private final String program;
    private final Map<String, String> environment;
    private final Consumer<String> messages;

    /**
     * Checks the names, and starts nothing.
     *
     * @param shell the words of the local program, usually just {@code ssh}
     * @param user empty to leave that to ssh
     * @param port negative to leave that to ssh
     * @param program what the remote shell runs as Sieve
     * @param messages hears, on any thread, each line that a session's first ssh writes to standard error
     */
    public SshLogin(
            List<String> shell,
            String user,
            String host,
            int port,
            String program,
            Map<String, String> environment,
            Consumer<String> messages)
            throws SieveException {
        check("host", host, SHELL_CHARACTERS + "$\\, ");
        check("user", user.endsWith("$") ? user.substring(0, user.length() - 1) : user, SHELL_CHARACTERS + "$");
        this.shell = List.copyOf(shell);
        this.user = user;
        this.host = host;
        this.port = port;
        this.program = program;
        this.environment = environment;
        this.messages = messages;
    }

    private static void check(String kind, String name, String forbidden) throws SieveException {
        boolean option = name.startsWith("-") || name.contains(" -");
        boolean plain = !option;
        for (char each : name.toCharArray()) plain &= !Character.isISOControl(each) && forbidden.indexOf(each) < 0;
        if (plain) return;
        String fault = option ? "ssh would take it for an option" : "it holds a character that a shell would act on";
        throw new SieveException(
                SieveException.Kind.USAGE, "'" + name + "' is no " + kind + " name, as " + fault + "; check the place");
    }

    /** Starts on a client that reaches this account. */
    public ClientBuilder client() {
        return new ClientBuilder(this);
    }

    @Override
    String name() {
        return (user.isEmpty() ? "" : user + "@") + host + (port < 0 ? "" : ":" + port);
    }

    @Override
    boolean isSsh() {
        return true;
    }

    @Override
    Dialer newDialer(ClientOptions options) {
        return new SshDialer(this, options);
    }

    String localProgram() {
        return shell.get(0);
    }

    String farProgram() {
        return program;
    }

    Consumer<String> messages() {
        return messages;
    }

    /** A program of another name may know nothing of ssh's options, so it opens a session with the words that rsync gives. */
    ProcessBuilder command(Use use) {
        List<String> words = new ArrayList<>(shell);
        int ssh = 0;
        while (ssh < words.size() && !List.of("ssh", "ssh.exe").contains(Names.last(words.get(ssh)))) ssh++;
        if (ssh < words.size() || use == Use.JOIN) {
            // The first value of an -o counts, and the last of a flag.
            if (use != Use.FIRST) words.addAll(Math.min(ssh + 1, words.size()), SILENT);
            words.addAll(NOT_INTERACTIVE);
            // As a master it could not end with the transfer. It still uses a master that is there.
            words.add(use == Use.JOIN ? "-Snone" : "-oControlMaster=no");
            if (use == Use.JOIN) words.addAll(BARE);
        }
        if (port >= 0) words.addAll(List.of("-p", String.valueOf(port)));
        if (!user.isEmpty()) words.addAll(List.of("-l", user));
        words.addAll(List.of(host, program, FAR_COMMAND));

        ProcessBuilder builder = new ProcessBuilder(words);
        // Only what differs is set, because the inherited variables keep bytes that are not text.
        Map<String, String> variables = builder.environment();
        variables.keySet().retainAll(environment.keySet());
        environment.forEach((name, value) -> {
            if (!value.equals(variables.get(name))) variables.put(name, value);
        });
        variables.remove("SIEVE_KEYSTORE_PASSWORD");
        return builder;
    }
}
