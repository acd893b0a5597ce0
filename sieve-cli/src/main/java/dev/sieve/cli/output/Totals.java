package dev.sieve.cli.output;

import dev.sieve.FileResult;
import dev.sieve.TransferReport;
import java.util.List;

/** The lines of {@code --stats}. They use rsync's words, which scripts search for. */
final class Totals {
    private long totalBytes;
    private long transferredBytes;

    void add(FileResult file) {
        totalBytes += file.size();
        if (file.status() == FileResult.Status.SENT) transferredBytes += file.size();
    }

    List<String> lines(TransferReport report, boolean dryRun) {
        return List.of(
                "Number of files: " + (report.files() + report.skipped() + report.failed()),
                "Number of deleted files: " + report.deleted(),
                "Number of regular files transferred: " + report.files(),
                "Total file size: " + totalBytes + " bytes",
                "Total transferred file size: " + transferredBytes + " bytes",
                "Literal data: " + report.bytes() + " bytes",
                "Matched data: " + (dryRun ? 0 : Math.max(0, transferredBytes - report.bytes())) + " bytes");
    }
}
