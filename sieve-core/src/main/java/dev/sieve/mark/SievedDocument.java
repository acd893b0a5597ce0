package dev.sieve.mark;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A document as a secure list and a plain list, whose segments take turns. It is made by the code that marks files
 * for sending, so what is in {@link #plain()} is what would travel clear.
 *
 * @param secureFirst whether the document starts with a secure segment
 * @param notes why text that might have been public is in the secure list
 */
public record SievedDocument(List<ByteBuffer> secure, List<ByteBuffer> plain, boolean secureFirst, List<String> notes) {
    private static final int CHUNK_BYTES = 256 * 1024;

    /** Throws IllegalArgumentException if the lists cannot take turns. */
    public SievedDocument {
        secure = List.copyOf(secure);
        plain = List.copyOf(plain);
        notes = List.copyOf(notes);
        int lead = secureFirst ? secure.size() - plain.size() : plain.size() - secure.size();
        if (lead != 0 && lead != 1) {
            throw new IllegalArgumentException(
                    secure.size() + " secure and " + plain.size() + " plain segments cannot take turns");
        }
    }

    /** Sieves by {@code <$S>} and {@code <$E>}. The segments are read-only views of {@code document}. */
    public static SievedDocument sieve(byte[] document) {
        return sieve(document, Marking.tags());
    }

    /**
     * Sieves by any marking.
     *
     * @throws IllegalArgumentException if tags are to be stripped and the markup is broken
     */
    public static SievedDocument sieve(byte[] document, Marking marking) {
        List<String> notes = new ArrayList<>();
        ByteBuffer text = ByteBuffer.wrap(marking.marker().rewrites() ? new byte[document.length] : document);
        IntStream.Builder ends = IntStream.builder();
        boolean secureFirst = true;
        boolean secret = true;
        int length = 0;
        try (MarkedStream stream = marking.marker().open(Document.of(document), CHUNK_BYTES, notes::add)) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                Runs runs = chunk.runs();
                for (int run = 0; run < runs.count(); run++) {
                    int start = length + runs.start(run);
                    if (start == 0) secureFirst = runs.isSecret(run);
                    else if (runs.isSecret(run) != secret) ends.add(start);
                    secret = runs.isSecret(run);
                }
                if (marking.marker().rewrites()) chunk.content().getBytes(0, text.slice(length, chunk.length()));
                length += chunk.length();
                chunk.release();
            }
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (length > 0) ends.add(length);
        return cut(text.asReadOnlyBuffer(), ends.build().toArray(), secureFirst, notes);
    }

    private static SievedDocument cut(ByteBuffer text, int[] ends, boolean secureFirst, List<String> notes) {
        List<ByteBuffer> secure = new ArrayList<>();
        List<ByteBuffer> plain = new ArrayList<>();
        for (int i = 0; i < ends.length; i++) {
            int start = i == 0 ? 0 : ends[i - 1];
            (secureFirst == (i % 2 == 0) ? secure : plain).add(text.slice(start, ends[i] - start));
        }
        return new SievedDocument(secure, plain, secureFirst, notes);
    }

    /** The inverse of sieving: takes from the two lists in turn. */
    public byte[] integrate() {
        int length = 0;
        for (ByteBuffer segment : secure) length = Math.addExact(length, segment.limit());
        for (ByteBuffer segment : plain) length = Math.addExact(length, segment.limit());
        ByteBuffer document = ByteBuffer.allocate(length);
        for (int i = 0; i < secure.size() + plain.size(); i++) {
            // A segment counts from 0 to its limit, so that having read it changes nothing.
            document.put((secureFirst == (i % 2 == 0) ? secure : plain)
                    .get(i / 2)
                    .duplicate()
                    .rewind());
        }
        return document.array();
    }
}
