package dev.sieve.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.TransferReport;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a person or a script of a transfer, and turns its report into an exit code. */
public final class TransferOutput implements TransferListener {
    public static final int EXIT_SOME_FAILED = 6;

    /** How much to say, and to whom. */
    public enum Style {
        /** Only failures, notes and what was passed over. */
        QUIET,
        TEXT,
        /** Also a line for each file. */
        VERBOSE,
        JSON
    }

    private final Terminal terminal;
    private final Style style;
    private final String verb;
    private final boolean dryRun;
    private final Consumer<String> results;
    private final @Nullable ProgressBar bar;
    private final Repeats repeats = new Repeats();
    private final boolean sending;
    private boolean namesFiles;
    private boolean itemizes;
    private @Nullable Totals totals;
    private long vanished;
    private long failedSecureBytes;
    private long failedPlainBytes;

    /**
     * With {@code outIsTaken}, standard output carries a file, and results go to standard error. The verb is empty for a
     * command that only deletes.
     */
    public TransferOutput(Terminal terminal, Style style, String verb, boolean dryRun, boolean outIsTaken) {
        this.terminal = terminal;
        this.style = style;
        this.verb = verb;
        sending = verb.equals("sent");
        namesFiles = style == Style.VERBOSE || (dryRun && style == Style.TEXT);
        this.dryRun = dryRun;
        results = outIsTaken ? line -> terminal.status(line + "\n") : terminal::result;
        bar = terminal.errIsTerminal() && style != Style.QUIET ? new ProgressBar(terminal, System::nanoTime) : null;
    }

    /** Prints a line for each file, unless the output is quiet or JSON. */
    public void nameFiles() {
        namesFiles |= style == Style.TEXT;
    }

    /** Prints each change as rsync's {@code --itemize-changes} does, in place of the names. */
    public void itemize() {
        itemizes = style != Style.QUIET;
        namesFiles = false;
    }

    public void addTotals() {
        totals = new Totals();
    }

    @Override
    public void onDeleted(String path, boolean folder) {
        if (style == Style.JSON) {
            print(JsonLines.line(json -> {
                json.writeStringField("event", "deleted");
                json.writeStringField("path", path);
            }));
        } else if (itemizes || namesFiles) {
            print((itemizes ? "*deleting   " : "deleting ") + Printable.of(path) + (folder ? "/" : ""));
        }
    }

    @Override
    public void onChange(String path, String changes) {
        String letters = Printable.of(sending ? changes.replace('>', '<') : changes);
        if (style == Style.JSON) {
            print(JsonLines.line(json -> {
                json.writeStringField("event", "change");
                json.writeStringField("path", path);
                json.writeStringField("changes", letters);
            }));
        } else if (itemizes) {
            print(letters + " " + Printable.of(path) + (changes.startsWith("d", 1) ? "/" : ""));
        }
    }

    @Override
    public void onFile(FileResult file) {
        if (totals != null) totals.add(file);
        if (file.status() == FileResult.Status.FAILED) {
            note(file.path() + ": " + file.detail());
            failedSecureBytes += file.secureBytes();
            failedPlainBytes += file.plainBytes();
        }
        if (file.outcome() == FileResult.Outcome.PASSED_OVER
                && (style == Style.VERBOSE || !file.detail().equals(Destination.NEWER))) {
            String line = file.path() + ": skipped: " + file.detail();
            if (style != Style.QUIET || repeats.admits(line)) note(line);
            if (file.detail().equals(Source.VANISHED)) vanished++;
        }
        if (style == Style.JSON) {
            print(JsonLines.line(json -> writeFile(json, file)));
        } else if (file.status() == FileResult.Status.SENT && namesFiles) {
            print(Printable.of(file.path()));
        }
    }

    @Override
    public void onNote(String note) {
        if (style == Style.VERBOSE || style == Style.JSON || repeats.admits(note)) note(note);
    }

    /** Prints a note however often it comes. */
    void note(String note) {
        eraseBar();
        terminal.note(note);
    }

    @Override
    public void onProgress(long doneBytes, long knownBytes) {
        if (bar != null) bar.update(doneBytes, knownBytes);
    }

    /** Prints the closing line, and returns the exit code. */
    public int finish(TransferReport report) {
        eraseBar();
        repeats.heldBack().forEach(this::note);
        if (style == Style.JSON) print(JsonLines.line(json -> writeSummary(json, report)));
        else if (style != Style.QUIET
                && (report.failed() == 0 || report.files() + report.skipped() + report.deleted() > 0))
            print(summary(report));
        if (totals != null && style != Style.JSON) totals.lines(report, dryRun).forEach(this::print);
        return exitCode(report);
    }

    /** Makes way for the line that says why the whole transfer failed, and tells a script the same. */
    public void fail(SieveException failure) {
        eraseBar();
        repeats.heldBack().forEach(this::note);
        if (style != Style.JSON) return;
        print(JsonLines.line(json -> {
            json.writeStringField("event", "error");
            json.writeStringField("error", FlagAdvice.reword(String.valueOf(failure.getMessage())));
            json.writeNumberField("exitCode", failure.kind().exitCode());
        }));
    }

    public static int exitCode(TransferReport report) {
        if (report.failed() == 0) return 0;
        Map<FileResult.Outcome, Long> outcomes = report.outcomes();
        if (outcomes.getOrDefault(FileResult.Outcome.NO_SPACE, 0L) > 0) return SieveException.Kind.STORAGE.exitCode();
        // When every file failed for the same reason, that reason is the news.
        long all = report.files() + report.skipped() + report.failed();
        if (outcomes.getOrDefault(FileResult.Outcome.UNSTORABLE, 0L) == all)
            return SieveException.Kind.STORAGE.exitCode();
        if (outcomes.getOrDefault(FileResult.Outcome.FORBIDDEN, 0L) == all)
            return SieveException.Kind.REFUSED.exitCode();
        return EXIT_SOME_FAILED;
    }

    private String summary(TransferReport report) {
        String done = verb.isEmpty()
                ? "deleted " + Units.count(report.deleted(), "name")
                : verb + " " + Units.count(report.files(), "file");
        StringBuilder line = new StringBuilder(dryRun ? "would have " + done : done);
        // A cut line can lose bytes that a file has counted and the report has not.
        long secure = Math.max(0, report.secureBytes() - failedSecureBytes);
        long plain = Math.max(0, report.plainBytes() - failedPlainBytes);
        if (secure + plain > 0) {
            line.append(", ").append(Units.size(secure + plain)).append(" in ").append(Units.time(report.totalTime()));
            line.append(": ").append(Units.division(secure, plain));
        }
        long unchanged = count(report, FileResult.Outcome.UNCHANGED);
        long passedOver = count(report, FileResult.Outcome.PASSED_OVER);
        if (report.deleted() > 0 && !verb.isEmpty())
            line.append("; ").append(report.deleted()).append(" deleted");
        if (unchanged > 0) line.append("; ").append(unchanged).append(" skipped");
        if (passedOver > vanished)
            line.append("; ").append(passedOver - vanished).append(" passed over");
        if (vanished > 0) line.append("; ").append(vanished).append(" vanished");
        if (report.failed() > 0) {
            line.append("; ").append(report.failed()).append(" failed");
            if (failedPlainBytes > 0) line.append(", after " + Units.size(failedPlainBytes) + " had travelled clear");
        }
        return line.toString();
    }

    private static long count(TransferReport report, FileResult.Outcome outcome) {
        return report.outcomes().getOrDefault(outcome, 0L);
    }

    private static void writeFile(JsonGenerator json, FileResult file) throws IOException {
        json.writeStringField("event", "file");
        json.writeStringField("path", file.path());
        json.writeStringField("status", file.status().name().toLowerCase(Locale.ROOT));
        writeBytes(json, file.secureBytes(), file.plainBytes());
        json.writeNumberField("size", file.size());
        if (file.status() == FileResult.Status.FAILED) json.writeStringField("error", FlagAdvice.reword(file.detail()));
        if (file.status() == FileResult.Status.SKIPPED) {
            json.writeStringField(
                    "reason",
                    file.outcome() == FileResult.Outcome.UNCHANGED ? "unchanged" : FlagAdvice.reword(file.detail()));
        }
    }

    private void writeSummary(JsonGenerator json, TransferReport report) throws IOException {
        json.writeStringField("event", "summary");
        json.writeNumberField("files", report.files());
        json.writeNumberField("skipped", report.skipped());
        json.writeNumberField("failed", report.failed());
        json.writeNumberField("unchanged", count(report, FileResult.Outcome.UNCHANGED));
        json.writeNumberField("passedOver", count(report, FileResult.Outcome.PASSED_OVER));
        json.writeNumberField("vanished", vanished);
        json.writeNumberField("deleted", report.deleted());
        writeBytes(json, report.secureBytes(), report.plainBytes());
        json.writeArrayFieldStart("channels");
        for (TransferReport.ChannelUse channel : report.channels()) {
            json.writeStartObject();
            json.writeStringField("kind", channel.secure() ? "secure" : "plain");
            json.writeNumberField("bytes", channel.bytes());
            json.writeEndObject();
        }
        json.writeEndArray();
        long connectTenths = report.connectTime().toNanos() / 100_000;
        long responseTenths = report.responseTime().toNanos() / 100_000;
        json.writeNumberField("connectMs", connectTenths / 10.0);
        json.writeNumberField("responseMs", responseTenths / 10.0);
        json.writeNumberField("totalMs", (connectTenths + responseTenths) / 10.0);
        if (dryRun) json.writeBooleanField("dryRun", true);
    }

    private static void writeBytes(JsonGenerator json, long secureBytes, long plainBytes) throws IOException {
        json.writeNumberField("bytes", secureBytes + plainBytes);
        json.writeNumberField("secureBytes", secureBytes);
        json.writeNumberField("plainBytes", plainBytes);
    }

    private void print(String line) {
        eraseBar();
        results.accept(line);
    }

    private void eraseBar() {
        if (bar != null) bar.erase();
    }
}
