package dev.sieve.monitor;

import dev.sieve.monitor.internal.MonitorListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** All that a monitor has reported. */
final class Heard implements MonitorListener {
    final List<Seen> documents = new CopyOnWriteArrayList<>();
    final List<String> findings = new CopyOnWriteArrayList<>();
    final List<String> notes = new CopyOnWriteArrayList<>();

    @Override
    public void onDocument(Seen document) {
        documents.add(document);
    }

    @Override
    public void onFinding(String session, long document, long line, String rule) {
        findings.add(document + ":" + line + " " + rule);
    }

    @Override
    public void onNote(String note) {
        notes.add(note);
    }
}
