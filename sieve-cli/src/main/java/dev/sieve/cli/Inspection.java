package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Highlighter;
import dev.sieve.cli.output.HtmlPreview;
import dev.sieve.cli.output.JsonLines;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.Units;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.Runs;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.policy.internal.PolicyMarker;
import dev.sieve.policy.internal.PolicyStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The ways to show how a document is marked. Each streams, so a file of any size will do. */
record Inspection(Marker marker, Terminal terminal, OutputStream out) {
    private interface RunVisitor {
        void visit(ByteBuffer bytes, boolean secret) throws IOException;
    }

    /** Hears of each whole secret range just after its last byte, with the policy's rules that marked any of it. */
    private interface RangeVisitor {
        void visit(long from, long to, List<String> rules) throws IOException;
    }

    private record Totals(long secureBytes, long plainBytes, long size) {
        String division() {
            return Units.division(secureBytes, plainBytes);
        }
    }

    void printClear(String path, Document document) throws IOException {
        WritableByteChannel channel = Channels.newChannel(out);
        RunVisitor clear = (bytes, secret) -> {
            if (!secret) channel.write(bytes);
        };
        walk(marker.open(document, Protocol.MAX_BLOCK_BYTES, notes(path)), clear, (from, to, rules) -> {});
    }

    void printHighlighted(String path, Document document) throws IOException {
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
        terminal.note(path + ": " + totals.division());
    }

    void printPreview(String path, Document document, HtmlPreview page) throws IOException {
        page.beginFile(path);
        String outcome = "It could not be read to its end.";
        try {
            MarkedStream stream = explain(document, notes(path).andThen(page::note));
            outcome = walk(
                            stream,
                            (bytes, secret) -> page.write(bytes, secret),
                            (from, to, rules) -> page.endSecret(rules))
                    .division();
        } finally {
            page.endFile(outcome);
        }
    }

    void printRanges(String path, Document document) throws IOException {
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
                named.write(json);
                json.writeNumberField("secureBytes", totals.secureBytes());
                json.writeNumberField("plainBytes", totals.plainBytes());
            });
        }
    }

    private Consumer<String> notes(String path) {
        return note -> terminal.note(path + ": " + note);
    }

    private MarkedStream explain(Document document, Consumer<String> notes) throws IOException {
        return marker instanceof PolicyMarker policy
                ? policy.explain(document, Protocol.MAX_BLOCK_BYTES, notes)
                : marker.open(document, Protocol.MAX_BLOCK_BYTES, notes);
    }

    private static Totals walk(MarkedStream stream, RunVisitor runVisitor, RangeVisitor rangeVisitor)
            throws IOException {
        long offset = 0;
        long secureBytes = 0;
        long plainBytes = 0;
        OpenRange range = new OpenRange(rangeVisitor);
        try (stream) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                try {
                    if (chunk.holeBytes() > 0) range.end();
                    offset += chunk.holeBytes();
                    Runs runs = chunk.runs();
                    for (int run = 0; run < runs.count(); run++) {
                        int start = runs.start(run);
                        int end = runs.end(run);
                        if (!runs.isSecret(run)) range.end();
                        else
                            range.extend(
                                    offset + start,
                                    offset + end,
                                    stream instanceof PolicyStream policy ? policy.rulesOf(start, end) : List.of());
                        runVisitor.visit(chunk.content().nioBuffer(start, end - start), runs.isSecret(run));
                    }
                    offset += chunk.length();
                    secureBytes += runs.bytes(true);
                    plainBytes += runs.bytes(false);
                } finally {
                    chunk.release();
                }
            }
        }
        range.end();
        return new Totals(secureBytes, plainBytes, offset);
    }

    /** Joins the secret runs of neighbouring chunks. */
    private static final class OpenRange {
        private final RangeVisitor visitor;
        private final Set<String> rules = new TreeSet<>();
        private long from;
        private long to;

        OpenRange(RangeVisitor visitor) {
            this.visitor = visitor;
        }

        void extend(long start, long end, List<String> more) {
            if (from == to) from = start;
            to = end;
            rules.addAll(more);
        }

        void end() throws IOException {
            if (to > from) visitor.visit(from, to, List.copyOf(rules));
            from = to;
            rules.clear();
        }
    }
}
