package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Report;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.Verdict;

/** What only the sender knows. Its listener hears all of it, and when a server sends, so does the client. */
record SenderReports(Link link, TransferListener listener) {
    void onFile(FileResult result) {
        listener.onFile(result);
    }

    /** Reports a name that gets no verdict from the receiver, because we could not send it. */
    void unsent(FileResult result) throws SieveException {
        listener.onFile(result);
        if (link.role() == Role.SERVER)
            link.send(new Report(result.path(), new Verdict(result.outcome(), result.detail())));
    }

    void note(String note) throws SieveException {
        listener.onNote(note);
        if (link.role() == Role.SERVER) link.send(Report.note(note));
    }
}
