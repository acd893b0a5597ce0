package dev.sieve.client;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.TransferReport;
import dev.sieve.internal.transfer.Meter;
import dev.sieve.internal.transfer.ReceiveListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up one transfer over all its attempts, and tells the listener of each file once. */
final class Tally implements ReceiveListener {
    private static final int MAX_FAILURES = 100;

    /** Beyond this many, files that an earlier attempt settled are reported again, as skipped. */
    private static final int MAX_REMEMBERED = 250_000;

    private final TransferListener listener;
    private final Mirroring mirroring;
    private final boolean mayRetry;
    private final Meter meter = new Meter();
    private final Map<FileResult.Outcome, Long> outcomes = new EnumMap<>(FileResult.Outcome.class);
    private final List<FileResult> failures = new ArrayList<>();
    private final Map<String, FileResult.Outcome> earlierAttempts = new HashMap<>();
    private final Map<String, FileResult.Outcome> thisAttempt = new HashMap<>();
    private final long startNanos = System.nanoTime();
    private @Nullable ExtraChannels extra;
    private long deleted;
    private long connectNanos;
    private int secureChannels;
    private int plainChannels;

    Tally(ClientOptions options, boolean mayRetry) {
        listener = options.listener();
        mirroring = options.mirroring();
        this.mayRetry = mayRetry;
    }

    Meter meter() {
        return meter;
    }

    void startAttempt(ClientSession session) {
        extra = session.extra();
        extra.onRequest();
    }

    void endAttempt(ClientSession session) {
        connectNanos += session.takeConnectNanos();
        secureChannels = Math.max(
                secureChannels,
                Math.max(session.secureChannels(), session.link().grownChannels(true)));
        plainChannels = Math.max(plainChannels, session.joinedPlainChannels());
        earlierAttempts.putAll(thisAttempt);
        thisAttempt.clear();
    }

    @Override
    public void onFile(FileResult reported) {
        if (reported.detail().equals(RestoreScreen.EXCLUDED.detail())) return;
        FileResult result = mirroring.judge(reported);
        if (result.outcome() == FileResult.Outcome.INTERRUPTED) return;
        boolean failed = result.status() == FileResult.Status.FAILED;
        FileResult.Outcome earlier = earlierAttempts.get(result.path());
        if (earlier != null) {
            if (failed || earlier.status() != FileResult.Status.FAILED) return;
            outcomes.merge(earlier, -1L, Long::sum);
            failures.removeIf(failure -> failure.path().equals(result.path()));
        }
        if (mayRetry && earlierAttempts.size() + thisAttempt.size() < MAX_REMEMBERED) {
            thisAttempt.put(result.path(), result.outcome());
        }
        outcomes.put(result.outcome(), outcomes.getOrDefault(result.outcome(), 0L) + 1);
        if (failed && failures.size() < MAX_FAILURES) failures.add(result);
        listener.onFile(result);
    }

    @Override
    public void onDeleted(String path, boolean folder) {
        deleted++;
        listener.onDeleted(path, folder);
    }

    @Override
    public void onChange(String path, String changes) {
        listener.onChange(path, changes);
    }

    @Override
    public void onNote(String note) {
        listener.onNote(note);
    }

    @Override
    public void onProgress(long doneBytes, long knownBytes) {
        if (extra != null) extra.onProgress(meter, knownBytes - doneBytes);
        listener.onProgress(doneBytes, knownBytes);
    }

    TransferReport report() {
        return new TransferReport(
                outcomes,
                failures,
                meter.channels(secureChannels, plainChannels),
                Duration.ofNanos(connectNanos),
                Duration.ofNanos(Math.max(0, System.nanoTime() - startNanos - connectNanos)),
                deleted);
    }
}
