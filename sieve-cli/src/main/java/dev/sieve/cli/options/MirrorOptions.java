package dev.sieve.cli.options;

import dev.sieve.cli.output.TransferOutput;
import dev.sieve.client.ClientBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of rsync that decide what send and get delete, skip and report. */
public final class MirrorOptions {
    @Option(
            names = "--delete",
            description = "Delete files from the destination that are not in the source, unless they are "
                    + "excluded. A server needs --allow-delete.")
    private boolean delete;

    @Option(
            names = {"--delete-after", "--delete-before", "--delete-during", "--delete-delay", "--del"},
            hidden = true,
            description = "As --delete, which deletes after the transfer.")
    private boolean deleteSometime;

    @Option(names = "--delete-excluded", description = "Like --delete, but also delete excluded files.")
    private boolean deleteExcluded;

    @Option(
            names = "--max-delete",
            paramLabel = "N",
            description = "Delete at most N names, and exit with 6 if there are more.")
    private @Nullable Long maxDeletions;

    @Option(
            names = {"-u", "--update"},
            description = "Skip a file if the copy at the destination is newer.")
    private boolean update;

    @Option(
            names = "--modify-window",
            paramLabel = "SECONDS",
            description = "Treat modification times as equal if they differ by at most this much.")
    private int modifyWindowSeconds;

    @Option(
            names = "--strict",
            description =
                    "Fail if anything cannot be copied because of what it is, such as a socket or an unsafe link.")
    private boolean strict;

    @Option(
            names = {"-i", "--itemize-changes"},
            description = "Print what changes about each file, in rsync's format.")
    private boolean itemize;

    @Option(names = "--stats", description = "Print totals at the end.")
    private boolean stats;

    @Option(
            names = {"-P", "--progress"},
            description =
                    "Name each file that arrives. A terminal always gets a progress bar, and files always resume.")
    private boolean progress;

    @Option(
            names = {
                "-l",
                "--links",
                "-t",
                "--times",
                "-S",
                "--sparse",
                "--partial",
                "--fsync",
                "--no-motd",
                "-s",
                "--protect-args",
                "--secluded-args"
            },
            hidden = true,
            description = "Accepted from habit: Sieve always does this.")
    @SuppressWarnings("UnusedVariable")
    private boolean habit;

    public ClientBuilder applyTo(ClientBuilder builder) {
        // In rsync, a negative limit means that nothing is deleted.
        if (maxDeletions != null) builder.maxDeletions(Math.max(0, maxDeletions));
        return builder.delete(delete || deleteSometime)
                .deleteExcluded(deleteExcluded)
                .update(update)
                .modifyWindow(Math.max(0, modifyWindowSeconds))
                .itemizeChanges(itemize)
                .strict(strict);
    }

    public TransferOutput applyTo(TransferOutput output) {
        if (itemize) output.itemize();
        else if (progress) output.nameFiles();
        if (stats) output.addTotals();
        return output;
    }
}
