package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.HashPairs;
import dev.sieve.internal.store.OpenFile;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Answers one request's queries for chunks, on one worker at a time. The sender never learns a fingerprint or an offset
 * from it: only whether a chunk that it named is there.
 */
final class OldCopies {
    // A sender that keeps to the protocol stays below these. Beyond them, nothing is found.
    private static final int MAX_OPEN = 2 * Protocol.MAX_OPEN_FILES;
    private static final int MAX_PROMISED_RANGES = 128 * 1024;

    private static final int MAX_INDEXED_CHUNKS = 3 << 20;
    private static final int LENGTH_BITS = Integer.numberOfTrailingZeros(Chunker.MAX_CHUNK_BYTES) + 1;
    private static final long MAX_OFFSET = Long.MAX_VALUE >> LENGTH_BITS;

    /** So many missing chunks in a row are no small change, and may lie further on in the old copy. */
    private static final int LONG_RUN_CHUNKS = 16;

    private static final int READ_BYTES = 1 << 20;

    private final Cancellation cancellation;
    private final Allowance descriptors = new Allowance(MAX_OPEN);
    private final Allowance ranges = new Allowance(MAX_PROMISED_RANGES);

    // The index of one file: each fingerprint with the offset and length of its chunk. It grows as queries need.
    private @Nullable Patch indexed;
    private HashPairs index = new HashPairs();
    private int chunks;
    private @Nullable Chunker chunker;
    private @Nullable MarkedStream unread;

    OldCopies(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    Patch newPatch() {
        return new Patch(descriptors, ranges);
    }

    DeltaMessage.Held find(IncomingEntry entry, Patch patch, long[] fingerprints) throws SieveException {
        try {
            if (!patch.equals(indexed)) start(entry, patch);
            while (unread != null && lacksLongRun(fingerprints)) indexMore(unread);
        } catch (SieveException fatal) {
            throw fatal;
        } catch (IOException unreadable) {
            unread = null; // What is not found is sent.
        }
        BitSet held = new BitSet();
        long start = 0;
        long end = 0;
        for (int i = 0; i < fingerprints.length && ranges.left() > 1; i++) {
            long place = index.any(fingerprints[i]);
            if (place == 0) continue;
            held.set(i);
            if (place >>> LENGTH_BITS != end) {
                patch.promise(start, end);
                start = place >>> LENGTH_BITS;
            }
            end = (place >>> LENGTH_BITS) + (place & ((1 << LENGTH_BITS) - 1));
        }
        patch.promise(start, end);
        return new DeltaMessage.Held(entry.id, held);
    }

    private void start(IncomingEntry entry, Patch patch) throws IOException {
        unread = null;
        indexed = patch;
        index = new HashPairs();
        chunks = 0;
        OpenFile file = patch.open(requireNonNull(entry.oldCopy));
        if (file == null) return;
        chunker = new Chunker(entry.entry.size(), 0, this::add);
        unread = Marker.allSecret().open(new FileDocument(file, "", cancellation), READ_BYTES, note -> {});
    }

    private boolean lacksLongRun(long[] fingerprints) {
        int run = 0;
        for (long fingerprint : fingerprints) {
            run = index.any(fingerprint) == 0 ? run + 1 : 0;
            if (run == Math.min(LONG_RUN_CHUNKS, fingerprints.length)) return true;
        }
        return false;
    }

    private void indexMore(MarkedStream file) throws IOException {
        Chunk chunk = chunks < MAX_INDEXED_CHUNKS ? requireNonNull(indexed).whileOpen(file) : null;
        if (chunk == null) {
            requireNonNull(chunker).finish();
            unread = null;
            return;
        }
        try {
            requireNonNull(chunker).feed(chunk);
        } finally {
            chunk.release();
        }
    }

    private void add(long offset, int length, long fingerprint) throws IOException {
        // A chunk of a few bytes could be guessed by a client that may not read the file.
        if (length < requireNonNull(chunker).leastBytes() || offset > MAX_OFFSET || index.any(fingerprint) != 0) return;
        index.makeRoom();
        index.add(fingerprint, (offset << LENGTH_BITS) | length);
        chunks++;
    }
}
