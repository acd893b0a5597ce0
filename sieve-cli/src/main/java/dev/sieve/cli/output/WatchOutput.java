package dev.sieve.cli.output;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.client.watch.WatchListener;

/** Tells of each of a watcher's batches as {@code send} tells of its transfer. Notes come from two threads. */
public final class WatchOutput implements WatchListener {
    private final Terminal terminal;
    private final TransferOutput.Style style;
    private TransferOutput batch;

    public WatchOutput(Terminal terminal, TransferOutput.Style style) {
        this.terminal = terminal;
        this.style = style;
        batch = new TransferOutput(terminal, style, "sent", false, false);
    }

    @Override
    public synchronized void onFile(FileResult result) {
        batch.onFile(result);
    }

    @Override
    public synchronized void onNote(String note) {
        batch.note(note); // A watcher limits its own notes.
    }

    @Override
    public synchronized void onProgress(long doneBytes, long knownBytes) {
        batch.onProgress(doneBytes, knownBytes);
    }

    @Override
    public synchronized void onBatch(TransferReport report) {
        // After a restart without batching, each file that is there already would get a line.
        boolean dull = report.files() == 0 && report.failed() == 0 && report.skipped() == 1;
        if (dull && style == TransferOutput.Style.TEXT) return;
        batch.finish(report);
        batch = new TransferOutput(terminal, style, "sent", false, false);
    }

    /** Tells a script why the watcher has stopped. */
    public synchronized void fail(SieveException failure) {
        batch.fail(failure);
    }
}
