package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.cli.options.ConnectionOptions;
import dev.sieve.cli.options.Remote;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.JsonLines;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.output.Units;
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.vault.Restoring;
import dev.sieve.client.SieveClient;
import dev.sieve.client.Verification;
import dev.sieve.client.Verification.Status;
import dev.sieve.internal.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Compare local files with their remote copies by content, and name each copy that is "
                + "missing, different or damaged. Nothing is changed.",
        customSynopsis = "sieve verify [OPTIONS] LOCAL REMOTE",
        footerHeading = "%nExamples:%n",
        footer = {"  sieve verify reports/ archive:reports", "  sieve verify home/ archive:home --identity backup.key"})
final class VerifyCommand extends ConfiguredCommand {
    @Parameters(index = "0", paramLabel = "LOCAL", description = "A file or folder, as it was given to send.")
    private String local = "";

    @Parameters(
            index = "1",
            paramLabel = "REMOTE",
            description = "Where it was sent: USER@HOST:PATH for ssh, or HOST:PATH or sieve://HOST:PORT/PATH "
                    + "for a server.")
    private String remote = "";

    @Option(names = "--identity", paramLabel = "KEY", description = Restoring.DESCRIPTION)
    private List<Path> keyFiles = new ArrayList<>();

    @Option(
            names = {"-L", "--copy-links"},
            description = "Compare what a symbolic link points to, for a copy that was sent with this flag.")
    private boolean copyLinks;

    @Option(names = "--json", description = "Print JSON Lines: an event for each file, then a summary.")
    private boolean json;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the files that do not match.")
    private boolean quiet;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also name each file that matches.")
    private boolean verbose;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    private final Map<Status, Long> counts = new EnumMap<>(Status.class);

    VerifyCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String remoteArgument() {
        return remote;
    }

    @Override
    public Integer call() throws SieveException {
        if (local.isEmpty())
            throw Usage.error("the local name is empty, perhaps because a variable is not set; name a file");
        Remote place = place(remote);
        TransferListener notes = new TransferListener() {
            @Override
            public void onNote(String note) {
                terminal.note(note);
            }
        };
        try (Restoring keys = new Restoring(keyFiles);
                SieveClient client = connection
                        .builder(place, terminal.environment())
                        .listener(notes)
                        .build();
                Interruption onSignal = new Interruption(client::close)) {
            new Verification(client, local, keys.decryption(), !keyFiles.isEmpty(), this::report)
                    .run(place.path(), copyLinks);
        } catch (SieveException e) {
            if (json) new TransferOutput(terminal, TransferOutput.Style.JSON, "verified", false, false).fail(e);
            throw e;
        }
        long all = counts.values().stream().mapToLong(Long::longValue).sum();
        summarise(all);
        return all == count(Status.OK) ? 0 : TransferOutput.EXIT_SOME_FAILED;
    }

    private void report(Verification.Finding finding) {
        counts.merge(finding.status(), 1L, Long::sum);
        if (json) {
            terminal.result(JsonLines.line(line -> {
                line.writeStringField("event", "file");
                line.writeStringField("path", finding.path());
                line.writeStringField("status", wordFor(finding.status()));
                if (!finding.detail().isEmpty()) line.writeStringField("error", finding.detail());
            }));
        } else if (verbose || finding.status() != Status.OK) {
            String detail = finding.detail().isEmpty() ? "" : ": " + finding.detail();
            terminal.result(Printable.of(wordFor(finding.status()) + ": " + finding.path() + detail));
        }
    }

    private void summarise(long all) {
        if (json) {
            terminal.result(JsonLines.line(line -> {
                line.writeStringField("event", "summary");
                line.writeNumberField("files", all);
                line.writeNumberField("failed", all - count(Status.OK));
                for (Status status : Status.values()) line.writeNumberField(wordFor(status), count(status));
            }));
        } else if (!quiet) {
            List<String> parts = new ArrayList<>();
            counts.forEach((status, count) -> parts.add(count + " " + wordFor(status)));
            terminal.result("checked " + Units.count(all, "file") + (all == 0 ? "" : ": ") + String.join(", ", parts));
        }
    }

    private long count(Status status) {
        return counts.getOrDefault(status, 0L);
    }

    private static String wordFor(Status status) {
        return status.name().toLowerCase(Locale.ROOT);
    }
}
