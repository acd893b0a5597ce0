package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import java.util.function.Consumer;

/** An entry between its offer and its verdict, on either side, with the content that has travelled for it. */
class TrackedEntry {
    static final Verdict SESSION_ENDED = new Verdict(FileResult.Outcome.INTERRUPTED, "the session ended");

    final long id;
    final Entry entry;

    /** How far its content has got, with holes and kept bytes. */
    long position;

    // These also count what an earlier start sent.
    long secureBytes;
    long plainBytes;

    /** Whether the receiver makes a hard link of it, so that it only ends. It is set with the answer. */
    boolean linked;

    TrackedEntry(long id, Entry entry) {
        this.id = id;
        this.entry = entry;
    }

    final boolean bringsContent() {
        return entry.hasContent() && !linked;
    }

    final void count(boolean secure, int length) {
        position += length;
        if (secure) secureBytes += length;
        else plainBytes += length;
    }

    /** Tells the listener, who hears of a folder only if that is not at the destination. */
    final void report(Verdict verdict, TransferListener notes, Consumer<FileResult> listener) {
        String shown = entry.name().isEmpty() ? "." : entry.name();
        if (verdict.isDelivered() && !verdict.detail().isEmpty()) notes.onNote(shown + ": " + verdict.detail());
        if (entry.kind() == Entry.Kind.FOLDER && verdict.isDelivered()) return;
        long size = verdict.outcome() == FileResult.Outcome.STORED && position > 0 ? position : entry.size();
        listener.accept(new FileResult(shown, verdict.outcome(), size, secureBytes, plainBytes, verdict.detail()));
    }
}
