package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.mark.Marking;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** All that came out of a marker. The text has a character for each byte. */
record Marked(String text, BitSet secret, List<String> notes) {
    static final int BLOCK_BYTES = 256 * 1024;

    static Marked of(Marking marking, String document) throws IOException {
        return of(marking, Document.of(document.getBytes(UTF_8)), BLOCK_BYTES);
    }

    static Marked of(Marking marking, Document document, int chunkBytes) throws IOException {
        StringBuilder text = new StringBuilder();
        BitSet secret = new BitSet();
        List<String> notes = new ArrayList<>();
        try (MarkedStream stream = marking.marker().open(document, chunkBytes, notes::add)) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                Runs runs = chunk.runs();
                for (int run = 0; run < runs.count(); run++) {
                    secret.set(text.length() + runs.start(run), text.length() + runs.end(run), runs.isSecret(run));
                }
                text.append(chunk.content().toString(0, chunk.length(), ISO_8859_1));
                chunk.release();
            }
        }
        return new Marked(text.toString(), secret, notes);
    }

    static Document stream(byte[] bytes) {
        return Document.of(Channels.newChannel(new ByteArrayInputStream(bytes)));
    }

    /** Returns what would travel clear. */
    String clear() {
        StringBuilder clear = new StringBuilder();
        for (int at = secret.nextClearBit(0); at < text.length(); at = secret.nextClearBit(at + 1)) {
            clear.append(text.charAt(at));
        }
        return clear.toString();
    }
}
