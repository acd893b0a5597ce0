package dev.sieve.cli.output;

import dev.sieve.internal.text.Printable;
import dev.sieve.monitor.internal.MonitorListener;

/** Prints what a monitor sees, for people or as JSON Lines. */
public final class MonitorOutput implements MonitorListener {
    private final Terminal terminal;
    private final boolean json;
    private long documents;
    private long incomplete;
    private long findings;
    private long unchecked;
    private long warnings;

    public MonitorOutput(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    @Override
    public synchronized void onDocument(Seen seen) {
        documents++;
        if (!seen.complete()) incomplete++;
        if (!seen.unchecked().isEmpty()) unchecked++;
        String name = seen.session() + "/" + seen.document() + (seen.path().isEmpty() ? "" : " (" + seen.path() + ")");
        if (!seen.unchecked().isEmpty()) terminal.note(name + " is not fully checked: " + seen.unchecked());
        if (!json) {
            String state = Units.size(seen.bytes()) + (seen.complete() ? "" : ", INCOMPLETE");
            terminal.result(Printable.of(
                    "document " + name + ": " + state + (seen.file() == null ? ", not kept" : ", in " + seen.file())));
            return;
        }
        terminal.result(JsonLines.line(event -> {
            event.writeStringField("event", "document");
            event.writeStringField("session", seen.session());
            event.writeNumberField("document", seen.document());
            if (!seen.path().isEmpty()) event.writeStringField("path", seen.path());
            if (seen.file() != null) event.writeStringField("file", seen.file().toString());
            event.writeBooleanField("complete", seen.complete());
            if (seen.complete()) event.writeStringField("clearSha256", seen.clearSha256());
            event.writeNumberField("bytes", seen.bytes());
            if (!seen.unchecked().isEmpty()) event.writeStringField("unchecked", seen.unchecked());
        }));
    }

    @Override
    public synchronized void onFinding(String session, long document, long line, String rule) {
        findings++;
        if (!json) {
            terminal.result(Printable.of("finding  " + session + "/" + document + ", line " + line + ": " + rule));
            return;
        }
        terminal.result(JsonLines.line(event -> {
            event.writeStringField("event", "finding");
            event.writeStringField("session", session);
            event.writeNumberField("document", document);
            event.writeNumberField("line", line);
            event.writeStringField("rule", rule);
        }));
    }

    @Override
    public synchronized void onBlocked(String session, String reason) {
        terminal.note("session " + session + " is cut, because " + reason);
        if (!json) return;
        terminal.result(JsonLines.line(event -> {
            event.writeStringField("event", "blocked");
            event.writeStringField("session", session);
            event.writeStringField("reason", reason);
        }));
    }

    @Override
    public synchronized void onNote(String note) {
        warnings++;
        terminal.note(note);
        if (!json) return;
        terminal.result(JsonLines.line(event -> {
            event.writeStringField("event", "warning");
            event.writeStringField("message", note);
        }));
    }

    public synchronized boolean missedAnything() {
        return incomplete + unchecked + warnings > 0;
    }

    public synchronized boolean anyFinding() {
        return findings > 0;
    }

    public synchronized void summarise(boolean checked) {
        if (json) return;
        terminal.result(Units.count(documents, "document") + ", " + incomplete + " incomplete"
                + (checked ? ", " + Units.count(findings, "finding") : "")
                + (warnings > 0 ? ", " + Units.count(warnings, "warning") : ""));
    }
}
