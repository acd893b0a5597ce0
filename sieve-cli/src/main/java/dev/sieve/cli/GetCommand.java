package dev.sieve.cli;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.cli.options.BatchSelection;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.MirrorOptions;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.options.StoreOptions;
import dev.sieve.cli.options.TransferOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.vault.Restoring;
import dev.sieve.client.ClientBuilder;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(
        name = "get",
        description = "Fetch files and folders, and skip unchanged ones. A server needs --allow-get.",
        customSynopsis = "sieve get [OPTIONS] SRC... LOCAL",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve get sieve://archive.example.org:7483/reports/ restored/ --keys client.p12",
            "  sieve get archive:home/ home --identity backup.key",
            "  sieve get archive:shop.sql - | psql shop"
        })
final class GetCommand extends ConfiguredCommand {
    private static final String STANDARD_OUTPUT = "-";

    @Parameters(
            paramLabel = "SRC... LOCAL",
            hideParamSyntax = true,
            description = "Sources on one machine, as USER@HOST:PATH for ssh, or HOST:PATH or "
                    + "sieve://HOST:PORT/PATH for a server. The last argument is a local name, or - for "
                    + "standard output. A folder with a trailing slash stands for its contents.")
    private List<String> places = new ArrayList<>();

    @Option(
            names = "--allow-clear",
            description =
                    "Let the server send public text in the clear. The server needs --marked, --policy or --public.")
    private boolean allowClear;

    @Option(names = "--identity", paramLabel = "KEY", description = Restoring.DESCRIPTION)
    private List<Path> keyFiles = new ArrayList<>();

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private BatchSelection batch = new BatchSelection();

    @Mixin
    private MirrorOptions mirror = new MirrorOptions();

    @Mixin
    private TransferOptions transfer = new TransferOptions();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    GetCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return places.isEmpty() ? "" : places.get(0);
    }

    @Override
    public Integer call() throws SieveException {
        if (places.size() < 2 || places.contains("")) {
            throw Usage.error("get needs a source and a local name; try sieve get HOST:PATH . --keys client.p12");
        }
        Remote first = place(remoteArgument());
        List<String> paths = pathsOnOneServer(places.subList(0, places.size() - 1));
        String local = places.get(places.size() - 1);
        Transfers.Job job = decrypting(job(paths, batch.names(terminal.in()), local));
        ClientBuilder builder = transfer.applyTo(connection.builder(first, terminal.environment()))
                .allowClear(allowClear)
                .dryRun(batch.dryRun())
                .preserve(batch.preservation())
                .onExists(store.onExists())
                .unsafeLinks(store.unsafeLinks());
        String idle = allowClear ? transfer.noteWithClear() : transfer.idleWithoutClear("--allow-clear");
        if (idle != null) terminal.note(idle);
        boolean toOutput = local.equals(STANDARD_OUTPUT);
        return Transfers.run(
                mirror.applyTo(builder),
                mirror.applyTo(new TransferOutput(terminal, transfer.style(), "received", batch.dryRun(), toOutput)),
                job);
    }

    private Transfers.Job decrypting(Transfers.Job job) throws SieveException {
        if (keyFiles.isEmpty()) return job;
        ParseResult given = requireNonNull(spec).commandLine().getParseResult();
        if (given.matchedOptionValue("--delta", false))
            throw Usage.error(
                    "--delta cannot work with --identity: plain files share no bytes with encrypted ones; drop it");
        if (given.matchedOptionValue("--delete-excluded", false)) {
            throw Usage.error("--delete-excluded cannot work with --identity: the server cannot apply patterns to "
                    + "encrypted files' names; use --delete");
        }
        return client -> {
            try (Restoring keys = new Restoring(keyFiles)) {
                return job.run(client.decrypting(keys.decryption()));
            }
        };
    }

    private Transfers.Job job(List<String> paths, @Nullable List<String> listed, String local) throws SieveException {
        boolean one = paths.size() == 1;
        if (local.equals(STANDARD_OUTPUT)) {
            if (!one || listed != null)
                throw Usage.error("only one file can go to standard output; name a local folder");
            return client -> client.get(paths.get(0), Channels.newChannel(terminal.rawOut()));
        }
        Path target = RawPaths.of(local);
        if (listed != null) {
            if (!one) throw Usage.error("--files-from takes its names from one folder; give one source");
            return client -> client.getListed(paths.get(0), listed, batch.recursive(), target);
        }
        return client ->
                one && !Names.meansContents(local) ? client.get(paths.get(0), target) : client.get(paths, target);
    }
}
