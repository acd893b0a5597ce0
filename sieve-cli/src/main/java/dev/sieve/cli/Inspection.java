package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.cli.output.Highlighter;
import dev.sieve.cli.output.JsonLines;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.Units;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.Runs;
import dev.sieve.internal.wire.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/** The three ways to show how a document is marked. Each streams, so a file of any size will do. */
record Inspection(Marker marker, Terminal terminal, OutputStream out) {
    private interface RunVisitor {
        void visit(long offset, ByteBuffer bytes, boolean secret) throws IOException;
    }

    private record Totals(long secureBytes, long plainBytes, long size) {}

    void printClear(String path, Document document) throws IOException {
        WritableByteChannel channel = Channels.newChannel(out);
        walk(path, document, (offset, bytes, secret) -> {
            if (!secret) channel.write(bytes);
        });
    }

    void printHighlighted(String path, Document document) throws IOException {
        Writer text = new OutputStreamWriter(out, UTF_8);
        Highlighter highlighter = new Highlighter(text, terminal.hasColour());
        Totals totals = walk(path, document, (offset, bytes, secret) -> highlighter.write(bytes, secret));
        highlighter.finish();
        text.flush();
        terminal.note(path + ": " + Units.division(totals.secureBytes(), totals.plainBytes()));
    }

    void printRanges(String path, Document document) throws IOException {
        JsonLines.write(out, json -> {
            json.writeStringField("path", path);
            if (!document.isStream()) json.writeNumberField("bytes", document.size());
            json.writeArrayFieldStart("secure");
            long[] range = {0, 0};
            Totals totals = walk(path, document, (offset, bytes, secret) -> {
                if (!secret) return;
                if (offset > range[1]) {
                    if (range[1] > range[0]) json.writeArray(range, 0, range.length);
                    range[0] = offset;
                }
                range[1] = offset + bytes.remaining();
            });
            if (range[1] > range[0]) json.writeArray(range, 0, range.length);
            json.writeEndArray();
            if (document.isStream()) json.writeNumberField("bytes", totals.size());
        });
    }

    private Totals walk(String path, Document document, RunVisitor visitor) throws IOException {
        long offset = 0;
        long secureBytes = 0;
        long plainBytes = 0;
        try (MarkedStream stream =
                marker.open(document, Protocol.MAX_BLOCK_BYTES, note -> terminal.note(path + ": " + note))) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                try {
                    offset += chunk.holeBytes();
                    Runs runs = chunk.runs();
                    for (int run = 0; run < runs.count(); run++) {
                        int start = runs.start(run);
                        visitor.visit(
                                offset + start,
                                chunk.content().nioBuffer(start, runs.end(run) - start),
                                runs.isSecret(run));
                    }
                    offset += chunk.length();
                    secureBytes += runs.bytes(true);
                    plainBytes += runs.bytes(false);
                } finally {
                    chunk.release();
                }
            }
        }
        return new Totals(secureBytes, plainBytes, offset);
    }
}
