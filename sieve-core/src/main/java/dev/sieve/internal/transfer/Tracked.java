package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;

/** An entry between its offer and its verdict, on either side, with the content that has travelled for it. */
class Tracked {
    final long id;
    final Entry entry;

    /** How far its content has got, holes and kept bytes included. */
    long position;

    long secureBytes;
    long plainBytes;

    Tracked(long id, Entry entry) {
        this.id = id;
        this.entry = entry;
    }

    /** Starts its content, or starts it again. What an earlier start sent has travelled all the same. */
    final void restartAt(long keptBytes) {
        position = keptBytes;
    }

    final void count(boolean secure, int length) {
        position += length;
        if (secure) secureBytes += length;
        else plainBytes += length;
    }

    final void report(Verdict verdict, TransferListener listener) {
        report(entry.name(), verdict, listener);
    }

    /** Tells the listener, who hears of a folder only if it is not at the destination. */
    final void report(String name, Verdict verdict, TransferListener listener) {
        if (entry.kind() == Entry.Kind.FOLDER && verdict.detail().isEmpty() && !verdict.failed()) return;
        long size = verdict.outcome() == FileResult.Outcome.STORED && position > 0 ? position : entry.size();
        String shown = name.isEmpty() ? "." : name;
        listener.onFile(new FileResult(shown, verdict.outcome(), size, secureBytes, plainBytes, verdict.detail()));
    }
}
