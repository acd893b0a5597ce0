package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.PasswordOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.internal.text.Printable;
import dev.sieve.keys.Authority;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "keys",
        description = "Make and manage the keys of a small private CA.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExample:%n",
        footer = "  sieve keys init keystores --host archive.example.org")
final class KeysCommand {
    private static final String DIR = "The folder of the keys.";

    private interface Opener {
        Authority open(char[] password) throws SieveException;
    }

    private final Terminal terminal;

    KeysCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(
            description = "Make ca.p12, server.p12 and client.p12 in DIR, for a new CA.",
            footerHeading = "%nExample:%n",
            footer = "  sieve keys init keystores --host archive.example.org --host 192.0.2.7")
    void init(
            @Parameters(paramLabel = "DIR", description = DIR) Path dir,
            @Option(
                            names = "--host",
                            paramLabel = "NAME",
                            description =
                                    "A name or address that clients use for the server, besides localhost. Repeatable.")
                    @Nullable
                    List<String> hosts,
            @Mixin PasswordOptions password)
            throws SieveException {
        unlock(dir, password, secret -> Authority.create(dir, hosts == null ? List.of() : hosts, secret));
        String host = hosts == null ? "localhost" : hosts.get(0);
        print(dir.resolve("server.p12") + "  goes to the server, " + host);
        print(dir.resolve("client.p12") + "  goes to the client, the machine that sends");
        print(dir.resolve("ca.p12") + "      stays with you, somewhere safe; it issues and revokes");
        print("");
        // Keys for this machine alone are used where they lie.
        Path folder = hosts == null ? dir : Path.of("");
        print("Then, on the server:");
        print("  sieve serve inbox --keys "
                + quoted(folder.resolve("server.p12").toString()));
        print("and on the client:");
        String place =
                (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host.replace("*", "HOST")) + ":";
        print("  sieve send FILE " + quoted(place) + " --keys "
                + quoted(folder.resolve("client.p12").toString()));
    }

    @Command(
            description = "Make DIR/NAME.p12 for one more client or, with --host, for a server.",
            footerHeading = "%nExample:%n",
            footer = "  sieve keys issue keystores billing")
    void issue(
            @Parameters(paramLabel = "DIR", description = DIR) Path dir,
            @Parameters(paramLabel = "NAME", description = "Its name in logs, --allow and --per-client.") String name,
            @Option(
                            names = "--host",
                            paramLabel = "NAME",
                            description = "Make a keystore for a server with this name or address. Repeatable.")
                    @Nullable
                    List<String> hosts,
            @Mixin PasswordOptions password)
            throws SieveException {
        Authority authority = open(dir, password);
        Path file = hosts == null ? authority.issueClient(name) : authority.issueServer(name, hosts);
        print(file + "  goes to the " + (hosts == null ? "client" : "server"));
    }

    @Command(
            description =
                    "Add NAME to DIR/revoked.crl. A server that reads this list ends that client's sessions at once.",
            footerHeading = "%nExample:%n",
            footer = "  sieve keys revoke keystores billing")
    void revoke(
            @Parameters(paramLabel = "DIR", description = DIR) Path dir,
            @Parameters(paramLabel = "NAME", description = "The client.") String name,
            @Mixin PasswordOptions password)
            throws SieveException {
        open(dir, password).revoke(name);
        print("revoked " + name + "; a server elsewhere needs a copy of " + dir.resolve(Authority.REVOCATION_LIST));
    }

    @Command(
            description = "List the certificates that were issued.",
            footerHeading = "%nExample:%n",
            footer = "  sieve keys list keystores")
    void list(@Parameters(paramLabel = "DIR", description = DIR) Path dir, @Mixin PasswordOptions password)
            throws SieveException {
        Instant now = Instant.now();
        for (Authority.Issued issued : open(dir, password).list()) {
            String state = issued.revoked() ? "revoked" : issued.notAfter().isBefore(now) ? "expired" : "valid";
            print(String.format(
                            Locale.ROOT,
                            "%-20s %-6s %-7s until %tF  %s",
                            issued.name(),
                            issued.role().name().toLowerCase(Locale.ROOT),
                            state,
                            issued.notAfter().atZone(ZoneId.systemDefault()),
                            String.join(" ", issued.hosts()))
                    .stripTrailing());
        }
    }

    private Authority open(Path dir, PasswordOptions password) throws SieveException {
        return unlock(dir, password, secret -> Authority.open(dir, secret));
    }

    private Authority unlock(Path dir, PasswordOptions password, Opener opener) throws SieveException {
        if (dir.toString().isEmpty())
            throw Usage.error("the folder's name is empty, perhaps because a variable is not set; give a name");
        char[] secret = password.read(terminal.environment());
        try {
            return opener.open(secret);
        } finally {
            Arrays.fill(secret, '\0');
        }
    }

    private static String quoted(String word) {
        return word.matches("[\\w./:@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private void print(String line) {
        terminal.result(Printable.of(line));
    }
}
