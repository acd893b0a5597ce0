package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.cli.options.BatchSelection;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.MirrorOptions;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.options.SendingOptions;
import dev.sieve.cli.options.TransferOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.process.CommandOutput;
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.process.StandardInput;
import dev.sieve.cli.vault.EncryptingOptions;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.Selection;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description = "Send files and folders. Unchanged files are skipped, and interrupted ones resume.",
        customSynopsis = {
            "sieve send [OPTIONS] SRC... DEST",
            "   or: sieve send [OPTIONS] --stdin-from-command DEST -- PROGRAM [ARG...]"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve send --marked report.txt sieve://archive.example.org:7483/inbox/ --keys client.p12",
            "  sieve send reports/ archive:                 # a remote from the config file",
            "  sieve send home/ archive:home --encrypt-to backup.pub",
            "  sieve send --stdin-from-command archive:shop.sql -- pg_dump shop"
        })
final class SendCommand extends ConfiguredCommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(
            paramLabel = "SRC... DEST",
            hideParamSyntax = true,
            description = "Local files and folders, or - for standard input. The last argument is "
                    + "USER@HOST:PATH for ssh, or HOST:PATH or sieve://HOST:PORT/PATH for a server. "
                    + "A folder with a trailing slash stands for its contents.")
    private List<String> places = new ArrayList<>();

    @Option(
            names = "--stdin-from-command",
            description = "Run the program after --, and store its output as DEST only if it exits with 0.")
    private boolean fromCommand;

    @Option(
            names = "--re-encrypt",
            description = "With --encrypt-to: also send the unchanged files, as after a change of recipients.")
    private boolean reEncrypt;

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private SendingOptions sending = new SendingOptions();

    @Mixin
    private EncryptingOptions encrypting = new EncryptingOptions();

    @Mixin
    private BatchSelection batch = new BatchSelection();

    @Mixin
    private MirrorOptions mirror = new MirrorOptions();

    @Mixin
    private TransferOptions transfer = new TransferOptions();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    SendCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return places.isEmpty() ? "" : places.get(fromCommand ? 0 : places.size() - 1);
    }

    @Override
    public Integer call() throws SieveException {
        List<String> listed = batch.names(terminal.in());
        if (fromCommand) checkCommand(listed);
        if (places.size() < (listed == null ? 2 : 1)) {
            throw Usage.error("send needs a source and a destination; try sieve send FILE HOST:PATH --keys client.p12");
        }
        Remote destination = place(remoteArgument());
        Transfers.Job job = fromCommand
                ? commandJob(destination.path())
                : job(places.subList(0, places.size() - 1), listed, destination.path());
        UnaryOperator<Backend> wrapper = encrypting.wrapper();
        if (reEncrypt && wrapper == null) throw Usage.error("--re-encrypt needs --encrypt-to; add it, or drop this");
        if (wrapper != null
                && batch.preservation().has(Aspect.XATTRS)
                && transfer.style() != TransferOutput.Style.QUIET)
            terminal.note("extended attributes are not encrypted, so the server can read their values");
        ClientBuilder builder = sending.client(destination, connection, transfer, terminal, wrapper != null)
                .dryRun(batch.dryRun())
                .preserve(batch.preservation());
        return Transfers.run(
                mirror.applyTo(builder),
                mirror.applyTo(new TransferOutput(terminal, transfer.style(), "sent", batch.dryRun(), false)),
                client -> job.run(client.encrypting(wrapper)));
    }

    /** Without the dashes, a program's options would be taken for ours, or a file for a program. */
    private void checkCommand(@Nullable List<String> listed) throws SieveException {
        List<String> typed = requireNonNull(spec).commandLine().getParseResult().originalArgs();
        List<String> program = typed.subList(typed.indexOf("--") + 1, typed.size());
        if (!typed.contains("--") || program.isEmpty() || program.size() != places.size() - 1 || listed != null) {
            throw Usage.error("--stdin-from-command takes a destination, then -- and a program, and no other source; "
                    + "try sieve send --stdin-from-command HOST:shop.sql -- pg_dump shop");
        }
    }

    private Transfers.Job commandJob(String path) throws SieveException {
        if (Names.meansContents(path))
            throw Usage.error("a program's output needs a file name; end the destination with one");
        return client -> {
            try (CommandOutput output = new CommandOutput(places.subList(1, places.size()));
                    Interruption onSignal = new Interruption(output::close)) {
                return client.send(output, path);
            }
        };
    }

    private Transfers.Job job(List<String> sources, @Nullable List<String> listed, String path) throws SieveException {
        if (sources.contains(""))
            throw Usage.error("a source is empty, perhaps because a variable is not set; name a file");
        if (listed == null && sources.contains(STANDARD_INPUT)) {
            if (sources.size() > 1) throw Usage.error("standard input cannot go with other sources; send it alone");
            if (Names.meansContents(path))
                throw Usage.error("standard input needs a file name; end the destination with one");
            return client -> {
                StandardInput input = new StandardInput(terminal.in());
                try (Interruption onSignal = new Interruption(input::close)) {
                    return client.send(input, path);
                }
            };
        }
        Selection selection = listed == null ? Selection.parse(sources) : listed(sources, listed);
        // No stored file has the content of a fresh encryption, so comparing content sends them all.
        return client -> client.send(reEncrypt ? selection.byContent() : selection, path);
    }

    private Selection listed(List<String> sources, List<String> names) throws SieveException {
        if (sources.size() > 1) throw Usage.error("--files-from takes its names from one folder; give one source");
        try {
            return Selection.listed(RawPaths.of(sources.isEmpty() ? "." : sources.get(0)), names, batch.recursive());
        } catch (SieveException e) {
            throw Usage.error("--files-from: " + e.getMessage());
        }
    }
}
