package dev.sieve.cli;

import static dev.sieve.internal.mark.Inspection.walk;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Highlighter;
import dev.sieve.cli.output.HtmlPreview;
import dev.sieve.cli.output.JsonLines;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.Units;
import dev.sieve.internal.mark.Inspection;
import dev.sieve.internal.mark.Inspection.Totals;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.Redactor;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.transfer.FileDocument;
import dev.sieve.policy.internal.PolicyMarker;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** Prints how a document is marked, in each of the forms that {@code sieve inspect} offers. */
record MarkPrinter(Marker marker, boolean inspectable, Terminal terminal, OutputStream out) {
    void printClear(String path, FileDocument document) throws IOException {
        MarkedStream marked = marker.open(document, Protocol.MAX_BLOCK_BYTES, notes(path));
        Inspection.writeClear(asSent(document, marked, notes(path)), out);
    }

    void printHighlighted(String path, FileDocument document) throws IOException {
        Writer text = new OutputStreamWriter(out, UTF_8);
        Highlighter highlighter = new Highlighter(text, terminal.hasColour());
        Totals totals = walk(
                explain(document, notes(path)),
                (bytes, secret) -> highlighter.write(bytes, secret),
                (from, to, rules) -> {
                    if (!rules.isEmpty()) highlighter.label(String.join(", ", rules));
                });
        highlighter.finish();
        text.flush();
        terminal.note(path + ": " + division(totals));
    }

    void printPreview(String path, FileDocument document, HtmlPreview page) throws IOException {
        page.beginFile(path);
        String outcome = "It could not be read to its end.";
        try {
            MarkedStream stream = explain(document, notes(path).andThen(page::note));
            outcome = division(walk(
                    stream, (bytes, secret) -> page.write(bytes, secret), (from, to, rules) -> page.endSecret(rules)));
        } finally {
            page.endFile(outcome);
        }
    }

    void printRanges(String path, FileDocument document) throws IOException {
        try (RangeRules named = new RangeRules()) {
            JsonLines.write(out, json -> {
                json.writeStringField("path", path);
                if (!document.isStream()) json.writeNumberField("bytes", document.size());
                json.writeArrayFieldStart("secure");
                Totals totals = walk(explain(document, notes(path)), (bytes, secret) -> {}, (from, to, rules) -> {
                    json.writeArray(new long[] {from, to}, 0, 2);
                    if (!rules.isEmpty()) named.add(rules);
                });
                json.writeEndArray();
                if (document.isStream()) json.writeNumberField("bytes", totals.size());
                if (!(marker instanceof PolicyMarker)) return;
                json.writeArrayFieldStart("rules");
                for (List<String> rules = named.next(); rules != null; rules = named.next())
                    json.writeArray(rules.toArray(String[]::new), 0, rules.size());
                json.writeEndArray();
                json.writeNumberField("secureBytes", totals.secureBytes());
                json.writeNumberField("plainBytes", totals.plainBytes());
            });
        }
    }

    private Consumer<String> notes(String path) {
        return note -> terminal.note(path + ": " + note);
    }

    private MarkedStream explain(FileDocument document, Consumer<String> notes) throws IOException {
        return document.guard(marker, marker.explain(document, Protocol.MAX_BLOCK_BYTES, notes), notes);
    }

    private MarkedStream asSent(FileDocument document, MarkedStream marked, Consumer<String> notes) {
        MarkedStream guarded = document.guard(marker, marked, notes);
        return inspectable ? new Redactor(guarded, marker, document.name(), marked.shape()) : guarded;
    }

    private static String division(Totals totals) {
        return Units.division(totals.secureBytes(), totals.plainBytes());
    }
}
