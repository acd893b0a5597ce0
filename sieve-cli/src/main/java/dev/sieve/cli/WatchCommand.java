package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.cli.options.BatchOptions;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.HostPort;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.options.SendingOptions;
import dev.sieve.cli.options.TransferOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.output.WatchMetrics;
import dev.sieve.cli.output.WatchOutput;
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.vault.EncryptingOptions;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.watch.Watcher;
import dev.sieve.client.watch.WatcherBuilder;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.server.internal.MetricsPage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        description = "Keep sending the files that appear in a folder, until you stop it. After a failure "
                + "it always reconnects, so --retries has no effect.",
        customSynopsis = "sieve watch [OPTIONS] DIR DEST",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve watch outbox sieve://archive.example.org:7483/inbox/ --keys client.p12",
            "  sieve watch scans archive: --settle 30s --remove-source-files",
            "  sieve watch logs archive:logs --batch size --batch-size 100 --batch-timeout 1m"
        })
final class WatchCommand extends ConfiguredCommand {
    @Parameters(
            index = "0",
            paramLabel = "DIR",
            description = "The folder whose contents are sent, with its subfolders.")
    private String folder = "";

    @Parameters(
            index = "1",
            paramLabel = "DEST",
            description =
                    "A remote folder: USER@HOST:PATH for ssh, or HOST:PATH or sieve://HOST:PORT/PATH for a server.")
    private String destination = "";

    @Option(
            names = "--settle",
            paramLabel = "T",
            description = "Wait until a file has not changed for this long (default: 2s).")
    private @Nullable Duration settle;

    @Option(
            names = "--settle-limit",
            paramLabel = "T",
            description = "Send a file anyway once it has kept changing for this long, as a log does.")
    private @Nullable Duration settleLimit;

    @Option(
            names = "--rescan",
            paramLabel = "T",
            description = "Scan the folder this often, for changes that the system did not report (default: 1m).")
    private @Nullable Duration rescan;

    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "Remember deliveries across restarts, for a receiver that moves files away.")
    private @Nullable Path state;

    @Option(names = "--include-temporary", description = "Also send names such as *.tmp, *.part and *~.")
    private boolean includeTemporary;

    @Option(
            names = "--batch",
            paramLabel = "RULE",
            converter = BatchOptions.KindConverter.class,
            description = "How to group waiting files: none sends them singly, size waits for --batch-size "
                    + "files, and greedy (the default) sends all that are waiting.")
    private BatchRule.Kind kind = BatchRule.Kind.GREEDY;

    @Option(
            names = "--metrics",
            paramLabel = "HOST:PORT",
            description =
                    "Serve Prometheus metrics at /metrics, and a health check at /healthz (default host: 127.0.0.1).")
    private @Nullable HostPort metrics;

    @Mixin
    private BatchOptions batch = new BatchOptions();

    @Mixin
    private SendingOptions sending = new SendingOptions();

    @Mixin
    private EncryptingOptions encrypting = new EncryptingOptions();

    @Mixin
    private TransferOptions transfer = new TransferOptions();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    WatchCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return destination;
    }

    @Override
    public Integer call() throws SieveException {
        if (folder.isEmpty())
            throw Usage.error("the folder's name is empty, perhaps because a variable is not set; give a name");
        if (metrics != null && metrics.port() == HostPort.NO_PORT)
            throw Usage.error("--metrics needs a port; write HOST:PORT");
        BatchRule rule = batch.rule(kind);
        WatchOutput output = new WatchOutput(terminal, transfer.style());
        try (Watcher watcher = builder().rule(rule).listener(output).build();
                MetricsPage page = metrics == null
                        ? null
                        : WatchMetrics.serve(watcher, metrics.resolve("127.0.0.1", 0), terminal);
                Interruption onSignal = new Interruption(watcher::close)) {
            String advice = batch.adviceOn(rule);
            if (advice != null) terminal.note(advice);
            if (transfer.style() != TransferOutput.Style.QUIET)
                terminal.note("watching " + folder + "; batches: " + rule);
            watcher.run();
            return 0;
        } catch (SieveException e) {
            output.fail(e);
            throw e;
        }
    }

    private WatcherBuilder builder() throws SieveException {
        Remote remote = place(destination);
        UnaryOperator<Backend> wrapper = encrypting.wrapper();
        ClientBuilder client = sending.client(remote, connection, transfer, terminal, wrapper != null);
        WatcherBuilder builder = Watcher.builder(client, RawPaths.of(folder), remote.path());
        if (settle != null) builder.settle(settle);
        if (settleLimit != null) builder.settleLimit(settleLimit);
        if (rescan != null) builder.rescan(rescan);
        if (state != null) builder.stateFile(state);
        return builder.includeTemporary(includeTemporary).encrypting(wrapper);
    }
}
