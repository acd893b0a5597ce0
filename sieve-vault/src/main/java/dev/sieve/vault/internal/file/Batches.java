package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Workers;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.cipher.Aead;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Passes a stream through a cipher on several threads, in order. Each thread reads a batch, transforms it and writes
 * it when its turn comes, so a batch stays in one core's cache. The first failure in the stream's order ends it.
 */
final class Batches {
    interface Step {
        /** If it throws, what it has put into {@code out} is still written. */
        void apply(ChunkCipher cipher, long firstIndex, ByteBuffer in, boolean ends, ByteBuffer out) throws IOException;
    }

    private static final int PAGE_BYTES = 4096;

    private final PayloadKey key;
    private final int chunksPerBatch;
    private final int inBytes;
    private final Step step;
    private final ReadableByteChannel source;
    private final WritableByteChannel sink;
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    /** Guards the source and the four fields below. */
    private final ReentrantLock reading = new ReentrantLock();

    private long nextToRead;
    private byte readAhead;
    private boolean exhausted;
    private int unstartedThreads;

    /** Guarded by this. */
    private long nextToWrite;

    Batches(
            PayloadKey key,
            Parallelism parallelism,
            int inChunkBytes,
            Step step,
            ReadableByteChannel source,
            WritableByteChannel sink) {
        this.key = key;
        this.step = step;
        this.source = source;
        this.sink = sink;
        chunksPerBatch = parallelism.chunksPerBatch(key.suite());
        inBytes = chunksPerBatch * inChunkBytes;
        unstartedThreads = parallelism.threads() - 1;
    }

    /** The caller only waits, so that a failure is reported even while a worker waits for a silent pipe. */
    void run() throws IOException {
        Workers.once("sieve-vault", this::work);
        try {
            Workers.await(outcome);
        } finally {
            fail(new InterruptedIOException("stopped"));
        }
    }

    private void work() {
        try (ChunkCipher cipher = key.newCipher()) {
            ByteBuffer in = aligned(inBytes + 1);
            ByteBuffer out = aligned(chunksPerBatch * key.suite().sealedChunkBytes() + Aead.TAG_BYTES);
            boolean more = true;
            while (more) more = passOne(cipher, in.clear(), out.clear());
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Some AMD processors copy several times slower to a place just after the source's offset in its page. */
    private static ByteBuffer aligned(int bytes) {
        return ByteBuffer.allocateDirect(bytes + 2 * PAGE_BYTES)
                .alignedSlice(PAGE_BYTES)
                .slice(0, bytes);
    }

    private boolean passOne(ChunkCipher cipher, ByteBuffer in, ByteBuffer out)
            throws IOException, InterruptedException {
        long number;
        boolean ends = true;
        IOException failure = null;
        reading.lock();
        try {
            if (exhausted || outcome.isDone()) return false;
            number = nextToRead++;
            try {
                ends = read(number, in);
            } catch (IOException e) {
                failure = e;
            }
            exhausted = ends;
        } finally {
            reading.unlock();
        }
        try {
            if (failure == null) step.apply(cipher, number * chunksPerBatch, in, ends, out);
        } catch (IOException e) {
            failure = e;
        }
        if (!awaitTurn(number)) return false;
        writeFully(sink, out.flip());
        if (failure != null) throw failure;
        if (ends) outcome.complete(true);
        passTurn();
        return !ends;
    }

    /** Reads one byte beyond the batch, since the last chunk is sealed differently. Says whether it is the last. */
    private boolean read(long number, ByteBuffer in) throws IOException {
        if (number > 0) in.put(readAhead);
        boolean ends = !Input.readFully(source, in);
        in.flip();
        if (ends) return true;
        readAhead = in.get(inBytes);
        in.limit(inBytes);
        if (unstartedThreads > 0) {
            unstartedThreads--;
            Workers.once("sieve-vault", this::work);
        }
        return false;
    }

    static void writeFully(WritableByteChannel sink, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) sink.write(bytes);
    }

    private synchronized boolean awaitTurn(long number) throws InterruptedException {
        while (nextToWrite != number && !outcome.isDone()) wait();
        return !outcome.isDone();
    }

    private synchronized void passTurn() {
        nextToWrite++;
        notifyAll();
    }

    private synchronized void fail(Throwable failure) {
        outcome.completeExceptionally(failure);
        notifyAll();
    }
}
