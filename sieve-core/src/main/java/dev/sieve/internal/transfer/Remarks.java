package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Report;
import dev.sieve.internal.protocol.SessionSecret;
import dev.sieve.internal.protocol.Verdict;
import org.jspecify.annotations.Nullable;

/** What only the sender knows. Its listener hears all of it; when a server sends, so does the client that asked. */
final class Remarks implements TransferListener {
    private final Link link;
    private final TransferListener listener;
    private @Nullable SieveException failure;

    Remarks(Link link, TransferListener listener) {
        this.link = link;
        this.listener = listener;
    }

    @Override
    public void onFile(FileResult result) {
        listener.onFile(result);
    }

    /** A name gets no verdict from the receiver, because we could not send it. */
    void onUnsent(FileResult result) {
        listener.onFile(result);
        tellClient(new Report(result.path(), new Verdict(result.outcome(), result.detail())));
    }

    @Override
    public void onNote(String note) {
        listener.onNote(note);
        tellClient(Report.note(note));
    }

    /** Throws what telling the client failed with, which a listener's methods cannot. */
    void check() throws SieveException {
        if (failure != null) throw failure;
    }

    private void tellClient(Report report) {
        try {
            if (link.role() == SessionSecret.Role.SERVER && failure == null) link.send(report);
        } catch (SieveException e) {
            failure = e;
        }
    }
}
