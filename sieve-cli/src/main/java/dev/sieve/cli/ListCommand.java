package dev.sieve.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.output.JsonLines;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.client.RemoteEntry;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Printable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        description = "List a remote file or folder. A server needs --allow-get.",
        customSynopsis = "sieve ls [OPTIONS] SRC",
        footerHeading = "%nExample:%n",
        footer = "  sieve ls -R archive.example.org:reports/ --keys client.p12")
final class ListCommand extends ConfiguredCommand {
    private static final String PERMISSION_LETTERS = "rwxrwxrwx";

    @Parameters(
            paramLabel = "SRC",
            description = "USER@HOST:PATH for ssh, or HOST:PATH or sieve://HOST:PORT/PATH for a server.")
    private String source = "";

    @Option(
            names = {"-R", "-r", "--recursive"},
            description = "Also list what is in its subfolders.")
    private boolean recursive;

    @Option(names = "--json", description = "Print a line of JSON for each entry.")
    private boolean json;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    ListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return source;
    }

    @Override
    public Integer call() throws SieveException {
        Remote remote = place(source);
        TransferOutput output = new TransferOutput(terminal, TransferOutput.Style.QUIET, "listed", false, true);
        return Transfers.run(
                connection.builder(remote, terminal.environment()), output, client -> list(client, remote.path()));
    }

    /** Like ls, and unlike rsync, it shows what is in a folder with or without the trailing slash. */
    private TransferReport list(SieveClient client, String path) throws SieveException {
        if (Names.meansContents(path)) return client.list(path, recursive, this::print);
        AtomicBoolean folder = new AtomicBoolean();
        TransferReport itself = client.list(path, false, entry -> {
            folder.set(entry.type() == RemoteEntry.Type.FOLDER);
            if (!folder.get()) print(entry);
        });
        return folder.get() ? client.list(path + "/", recursive, this::print) : itself;
    }

    private void print(RemoteEntry entry) {
        terminal.result(json ? JsonLines.line(out -> write(out, entry)) : line(entry));
    }

    private static String line(RemoteEntry entry) {
        StringBuilder mode = new StringBuilder(
                switch (entry.type()) {
                    case FILE -> "-";
                    case FOLDER -> "d";
                    case LINK -> "l";
                });
        for (int i = 0; i < PERMISSION_LETTERS.length(); i++) {
            mode.append((entry.mode() & (0400 >> i)) != 0 ? PERMISSION_LETTERS.charAt(i) : '-');
        }
        String name = entry.type() == RemoteEntry.Type.LINK ? entry.name() + " -> " + entry.target() : entry.name();
        return String.format(
                Locale.ROOT,
                "%s %13d %3$tF %3$tR %4$s",
                mode,
                entry.size(),
                entry.modified().atZone(ZoneId.systemDefault()),
                Printable.of(name));
    }

    private static void write(JsonGenerator out, RemoteEntry entry) throws IOException {
        out.writeStringField("path", entry.name());
        out.writeStringField("type", entry.type().name().toLowerCase(Locale.ROOT));
        out.writeNumberField("size", entry.size());
        out.writeStringField("mode", String.format(Locale.ROOT, "%04o", entry.mode()));
        out.writeStringField("modified", entry.modified().toString());
        if (entry.type() == RemoteEntry.Type.LINK) out.writeStringField("target", entry.target());
    }
}
