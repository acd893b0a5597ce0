package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.mark.Marking;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What a marking made of a document.
 *
 * @param delivered the bytes, one to a character
 */
record Marks(String delivered, BitSet secret, List<String> notes) {
    static final int BLOCK_BYTES = 256 * 1024;

    static Policy policy(String text) {
        try {
            return text.startsWith("builtin:")
                    ? Policy.builtin(text.substring("builtin:".length()))
                    : Policy.parse(text);
        } catch (SieveException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Marks of(String policy, String name, String text) {
        return of(policy, name, text.getBytes(UTF_8));
    }

    static Marks of(String policy, String name, byte[] bytes) {
        return of(policy(policy), name, bytes);
    }

    static Marks of(Policy policy, String name, byte[] bytes) {
        Marks marks = of(policy.marking(), file(name, bytes), BLOCK_BYTES);
        assertThat(marks.delivered.equals(new String(bytes, ISO_8859_1)))
                .as("byte-exact")
                .isTrue();
        return marks;
    }

    static Marks ofStream(String policy, byte[] bytes) {
        return of(
                policy(policy).marking(),
                Document.of(Channels.newChannel(new ByteArrayInputStream(bytes))),
                BLOCK_BYTES);
    }

    static Marks of(Marking marking, Document document, int chunkBytes) {
        List<String> notes = new ArrayList<>();
        StringBuilder delivered = new StringBuilder();
        BitSet secret = new BitSet();
        try (MarkedStream stream = marking.marker().open(document, chunkBytes, notes::add)) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                Runs runs = chunk.runs();
                for (int run = 0; run < runs.count(); run++) {
                    secret.set(
                            delivered.length() + runs.start(run),
                            delivered.length() + runs.end(run),
                            runs.isSecret(run));
                }
                delivered.append(new String(
                        io.netty.buffer.ByteBufUtil.getBytes(chunk.content(), 0, chunk.length()), ISO_8859_1));
                chunk.release();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Only the start of a note is ours: the rest may quote a column's name.
        assertThat(notes)
                .as("a rule's own failure")
                .noneMatch(note -> note.startsWith("a rule failed with") || note.startsWith("reading it failed with"));
        return new Marks(delivered.toString(), secret, notes);
    }

    static Document file(String name, byte[] bytes) {
        return new Document() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                into.put(bytes, (int) position, into.remaining());
            }
        };
    }

    /** Asserts that a text is marked as it is shown, with each secret between ⟦ and ⟧. */
    static Marks expect(String policy, String name, String shown) {
        Marks marks = of(policy, name, unmarked(shown));
        assertThat(marks.shown(UTF_8)).as("notes: %s", marks.notes).isEqualTo(shown);
        return marks;
    }

    static String unmarked(String shown) {
        return shown.replace("⟦", "").replace("⟧", "");
    }

    /** Returns a public test file, or skips the test where they are not at hand. */
    static Path shared(String name) {
        Path path = Path.of("../../shared/data/marking").resolve(name);
        assumeTrue(Files.exists(path), "needs the public test data in ../shared");
        return path;
    }

    String shown(java.nio.charset.Charset charset) {
        StringBuilder out = new StringBuilder();
        for (int at = 0, end; at < delivered.length(); at = end) {
            end = secret.get(at) ? secret.nextClearBit(at) : secret.nextSetBit(at);
            if (end < 0) end = delivered.length();
            String run = new String(delivered.substring(at, end).getBytes(ISO_8859_1), charset);
            out.append(secret.get(at) ? "⟦" + run + "⟧" : run);
        }
        return out.toString();
    }

    String clear() {
        StringBuilder clear = new StringBuilder();
        for (int at = secret.nextClearBit(0); at < delivered.length(); at = secret.nextClearBit(at + 1))
            clear.append(delivered.charAt(at));
        return new String(clear.toString().getBytes(ISO_8859_1), UTF_8);
    }

    boolean covers(int from, int to) {
        return secret.nextClearBit(from) >= to;
    }

    void assertAllSecret(String cause) {
        assertThat(secret.cardinality()).as("secret bytes; notes: %s", notes).isEqualTo(delivered.length());
        assertWarns(cause);
    }

    void assertWarns(String cause) {
        assertThat(notes).anyMatch(note -> note.contains(cause), "says: " + cause);
    }
}
