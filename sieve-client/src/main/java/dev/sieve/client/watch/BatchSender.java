package dev.sieve.client.watch;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.client.watch.Pending.Comparison;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.transfer.Source;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends batches, and hands each file's outcome to the backlog as soon as it is known. For one thread. */
final class BatchSender implements TransferListener {
    /** When the server last stored a file, or confirmed that it has one. Any thread may read it. */
    volatile Instant lastSuccess = Instant.EPOCH;

    private final NoteLimiter notes;
    private final WatchListener listener;
    private final Map<String, Pending> underWay = new LinkedHashMap<>();
    private Consumer<FileResult> outcomes = result -> {};
    private boolean byContent;
    private boolean hasNews;

    BatchSender(NoteLimiter notes, WatchListener listener) {
        this.notes = notes;
        this.listener = listener;
    }

    /** Sends with a client whose listener this is. */
    TransferReport send(SieveClient client, Path folder, Backlog backlog, List<Pending> batch, String remoteFolder)
            throws SieveException {
        Map<String, FileSnapshot> settled = new HashMap<>();
        for (Pending file : batch) {
            underWay.put(file.name, file);
            // One that leaves because of the settle limit goes as it stands.
            if (file.changingSinceNanos == Pending.AT_REST) settled.put(file.name, file.snapshot);
        }
        byContent =
                client.removesSourceFiles() || batch.stream().anyMatch(file -> file.comparison == Comparison.CONTENT);
        hasNews = false;
        outcomes = result -> settle(result, backlog);
        try {
            // In order of name, each folder is offered once.
            Selection files = Selection.listed(
                            folder, underWay.keySet().stream().sorted().toList(), false)
                    .onlySettled((name, info) -> isSettled(settled.get(name), info, () -> backlog.onDisk(name)));
            TransferReport report = client.send(byContent ? files.byContent() : files, remoteFolder);
            // What is left has vanished, become a folder, or is being written again.
            for (Pending file : underWay.values()) backlog.failed(file, "");
            if (hasNews) listener.onBatch(report);
            return report;
        } catch (SieveException e) {
            backlog.returned(List.copyOf(underWay.values()));
            throw e;
        } finally {
            underWay.clear();
        }
    }

    /** A file that is being encrypted shows another size, so then the disk is asked. No state ever comes back. */
    private static boolean isSettled(
            @Nullable FileSnapshot settled, FileInfo found, Supplier<@Nullable FileSnapshot> now) {
        return settled == null || settled.equals(FileSnapshot.of(found)) || settled.equals(now.get());
    }

    @Override
    public void onFile(FileResult result) {
        outcomes.accept(result);
    }

    private void settle(FileResult result, Backlog backlog) {
        if (result.detail().equals(Source.VANISHED) || result.detail().equals(Source.UNSETTLED)) return;
        Pending file = underWay.remove(result.path());
        if (file == null) { // One of the batch's folders.
            if (result.status() == FileResult.Status.FAILED) notes.accept(result.path() + ": " + result.detail());
        } else if (result.status() == FileResult.Status.FAILED) {
            if (backlog.failed(file, result.detail())) tell(result);
        } else if (result.outcome() == FileResult.Outcome.UNCHANGED
                && !byContent
                && file.comparison == Comparison.CONFIRMED) {
            backlog.doubted(file);
        } else {
            if (result.outcome() != FileResult.Outcome.PASSED_OVER) lastSuccess = Instant.now();
            backlog.delivered(file);
            tell(result);
        }
    }

    private void tell(FileResult result) {
        hasNews = true;
        listener.onFile(result);
    }

    @Override
    public void onNote(String note) {
        notes.accept(note);
    }

    @Override
    public void onProgress(long doneBytes, long knownBytes) {
        listener.onProgress(doneBytes, knownBytes);
    }
}
