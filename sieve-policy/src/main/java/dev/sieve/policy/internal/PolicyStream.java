package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.IntSpool;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.text.MarkSet;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds a policy's secrets to the chunks of another stream. Each chunk is held until its marks are final, and leaves
 * in the buffer that was marked.
 *
 * <p>When too much of a file is undecided, as with one large JSON value, the whole file is read once ahead to learn
 * the outcome. From then on each chunk must be the one that this check saw.
 */
final class PolicyStream implements MarkedStream {
    private final PolicyMarker marker;
    private final Document document;
    private final int chunkBytes;
    private final MarkedStream source;
    private final MarkingPass pass;
    private final Deque<Chunk> held = new ArrayDeque<>();
    private final @Nullable Map<String, BitSet> lastRules;

    private final IntSpool checked = new IntSpool();
    /** How many chunks the check saw, or -1 before it. It stops early if the rest is secret anyway. */
    private long checkedChunks = -1;

    private boolean checkedAll;
    private long chunks;
    private int fingerprint;
    private boolean ended;
    private long expectedSecret;
    private long expectedPublic;

    private PolicyStream(PolicyMarker marker, Document document, int chunkBytes, boolean byRule, Consumer<String> notes)
            throws IOException {
        this.marker = marker;
        this.document = document;
        this.chunkBytes = chunkBytes;
        lastRules = byRule ? new TreeMap<>() : null;
        pass = new MarkingPass(marker.rules(), document, new MarkSet(byRule, notes), this::check);
        source = marker.first().open(document, chunkBytes, notes);
    }

    static PolicyStream open(
            PolicyMarker marker, Document document, int chunkBytes, boolean byRule, Consumer<String> notes)
            throws IOException {
        PolicyStream stream = new PolicyStream(marker, document, chunkBytes, byRule, notes);
        try {
            stream.fill();
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
        long size = document.isStream()
                ? stream.held.stream().mapToLong(Chunk::length).sum()
                : document.size();
        stream.expectedSecret =
                Math.max(Math.round(stream.pass.secretShare() * size), stream.source.expectedBytes(true));
        stream.expectedPublic = Math.max(0, size - stream.expectedSecret);
        return stream;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        fill();
        Chunk chunk = held.poll();
        if (chunk == null) return null;
        BitSet secret = pass.leave(chunk, lastRules);
        if (lastRules != null) lastRules.put("tags", secretsOf(chunk.runs()));
        return chunk.alsoSecret(secret);
    }

    @Override
    public List<String> rulesOf(int from, int to) {
        if (lastRules == null) return List.of();
        return lastRules.entrySet().stream()
                .filter(rule -> !rule.getValue().get(from, to).isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static BitSet secretsOf(Runs runs) {
        BitSet secret = new BitSet();
        for (int run = 0; run < runs.count(); run++) secret.set(runs.start(run), runs.end(run), runs.isSecret(run));
        return secret;
    }

    private void fill() throws IOException {
        while (!ended && (held.isEmpty() || !pass.hasDecided(held.getFirst()))) {
            Chunk chunk = source.next();
            if (chunk == null) {
                pass.end();
                if (chunks < checkedChunks) throw new DocumentChangedException();
                ended = true;
                return;
            }
            held.add(chunk);
            chunks++;
            fingerprint = pass.fingerprint(chunk);
            if (chunks <= checkedChunks ? checked.next() != fingerprint : checkedAll)
                throw new DocumentChangedException();
            pass.add(chunk);
        }
    }

    private boolean check() throws IOException {
        if (document.isStream()) return false;
        MarkingPass whole = new MarkingPass(marker.rules(), document, new MarkSet(false, note -> {}), () -> true);
        long count = 0;
        try (MarkedStream again = marker.first().open(document, chunkBytes, note -> {})) {
            while (!checkedAll && (count < chunks || !whole.isOver())) {
                Chunk chunk = again.next();
                checkedAll = chunk == null;
                if (chunk != null) checkChunk(whole, chunk, ++count);
            }
        }
        if (count < chunks) throw new DocumentChangedException();
        whole.end();
        checkedChunks = count;
        pass.marks.addLateMarks(whole.marks);
        return true;
    }

    private void checkChunk(MarkingPass whole, Chunk chunk, long number) throws IOException {
        try {
            int soFar = whole.fingerprint(chunk);
            if (number == chunks && soFar != fingerprint) throw new DocumentChangedException();
            if (number > chunks) checked.add(soFar);
            whole.add(chunk);
            if (!whole.isOver()) whole.marks.forget(whole.decided());
        } finally {
            chunk.release();
        }
    }

    @Override
    public @Nullable Shape shape() {
        return pass.shape();
    }

    @Override
    public long expectedBytes(boolean secret) {
        return secret ? expectedSecret : expectedPublic;
    }

    @Override
    public boolean stillMatches() throws IOException {
        return source.stillMatches();
    }

    @Override
    public void close() throws IOException {
        for (Chunk chunk = held.poll(); chunk != null; chunk = held.poll()) chunk.release();
        try (checked) {
            source.close();
        }
    }
}
