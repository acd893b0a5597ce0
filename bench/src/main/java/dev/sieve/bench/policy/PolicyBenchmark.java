package dev.sieve.bench.policy;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Marks a document in memory as {@code send} does: reading, checksums and the chunks' runs included. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class PolicyBenchmark {
    @Param
    public Case subject;

    @Param("../shared/data/marking")
    public String data;

    @Param("32000000")
    public int bytes;

    private Marker marker;
    private Document document;

    @Setup
    public void prepare() throws IOException {
        marker = Policy.parse(subject.policy).marking().marker();
        document = Document.of(subject.input(Path.of(data), bytes));
    }

    long size() {
        return document.size();
    }

    /** Returns the secret bytes. A warning fails the run, since giving up on a file would be fast. */
    @Benchmark
    public long mark() throws IOException {
        long secretBytes = 0;
        Consumer<String> refuse = note -> {
            throw new AssertionError(note);
        };
        try (MarkedStream stream = marker.open(document, Protocol.MAX_BLOCK_BYTES, refuse)) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                secretBytes += chunk.runs().bytes(true);
                chunk.release();
            }
        }
        return secretBytes;
    }
}
