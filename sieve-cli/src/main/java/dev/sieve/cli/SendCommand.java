package dev.sieve.cli;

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
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.process.StandardInput;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.Selection;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Send files and folders. Unchanged files are skipped, and interrupted ones resume.",
        customSynopsis = "sieve send [OPTIONS] SRC... DEST",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve send --marked report.txt sieve://archive.example.org:7483/inbox/ --keys client.p12",
            "  sieve send reports/ archive:                 # a remote from the config file",
            "  pg_dump shop | sieve send - archive:shop.sql"
        })
final class SendCommand extends ConfiguredCommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(
            paramLabel = "SRC... DEST",
            hideParamSyntax = true,
            description = "Local files and folders, or - for standard input, then HOST:PATH or sieve://HOST:PORT/PATH. "
                    + "A folder with a trailing slash stands for its contents.")
    private List<String> places = new ArrayList<>();

    @Mixin
    private SendingOptions sending = new SendingOptions();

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
        return places.isEmpty() ? "" : places.get(places.size() - 1);
    }

    @Override
    public Integer call() throws SieveException {
        List<String> listed = batch.names(terminal.in());
        if (places.size() < (listed == null ? 2 : 1)) {
            throw Usage.error("send needs a source and a destination; try sieve send FILE HOST:PATH --keys client.p12");
        }
        Remote destination = place(remoteArgument());
        Transfers.Job job = job(places.subList(0, places.size() - 1), listed, destination.path());
        ClientBuilder builder =
                sending.client(destination, connection, transfer, terminal).dryRun(batch.dryRun());
        return Transfers.run(
                mirror.applyTo(builder),
                mirror.applyTo(new TransferOutput(terminal, transfer.style(), "sent", batch.dryRun(), false)),
                job);
    }

    private Transfers.Job job(List<String> sources, @Nullable List<String> listed, String path) throws SieveException {
        if (sources.contains("")) throw Usage.error("a source is empty, as an unset variable would be; name a file");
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
        return client -> client.send(selection, path);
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
