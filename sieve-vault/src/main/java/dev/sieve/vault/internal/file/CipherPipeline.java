package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.os.Workers;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.cipher.Aead;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Passes a stream through a cipher on several threads, and ends at the first failure in the stream's order. Workers
 * do the reading too, so a batch stays in one core's cache, and the caller hears of a failure while a pipe is silent.
 */
final class CipherPipeline {
    interface Step {
        /** If it throws, what it has put into {@code out} is still written. */
        void apply(ChunkCipher cipher, long firstIndex, ByteBuffer in, boolean ends, ByteBuffer out) throws IOException;
    }

    private static final int PAGE_BYTES = 4096;

    private final PayloadKey key;
    private final int threads;
    private final int chunksPerBatch;
    private final int inBytes;
    private final Step step;
    private final ReadableByteChannel source;
    private final WritableByteChannel sink;

    /** The last chunk is encrypted differently, so each batch reads one byte beyond its end, for the next. */
    private byte readAhead;

    CipherPipeline(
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
        threads = parallelism.threads();
        chunksPerBatch = parallelism.chunksPerBatch(key.suite());
        inBytes = chunksPerBatch * inChunkBytes;
    }

    void run() throws IOException {
        ExecutorService workers = Workers.pool("sieve-vault", threads);
        List<Batch> batches = new ArrayList<>();
        // One batch more than there are threads, so that no worker waits for this thread to wake.
        try (OrderedWork<Batch> work = new OrderedWork<>(workers, threads + 1)) {
            for (int i = 0; i <= threads; i++) batches.add(new Batch());
            CompletableFuture<Boolean> turn = CompletableFuture.completedFuture(true);
            for (long number = 0; ; number++) {
                Batch batch = work.isFull() ? work.take() : batches.get((int) number);
                if (batch.ends) return;
                turn = batch.submit(work, number, turn);
            }
        } finally {
            workers.shutdown();
            batches.forEach(Batch::close);
        }
    }

    static void writeFully(WritableByteChannel sink, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) sink.write(bytes);
    }

    /** Some AMD processors copy several times slower to a place just after the source's offset in its page. */
    private static ByteBuffer aligned(int bytes) {
        return ByteBuffer.allocateDirect(bytes + 2 * PAGE_BYTES)
                .alignedSlice(PAGE_BYTES)
                .slice(0, bytes);
    }

    /** The cipher and buffers of one task, which a later task uses again. A short stream allocates few buffers. */
    private final class Batch {
        private final ChunkCipher cipher = key.newCipher();
        private ByteBuffer in = ByteBuffer.allocate(0);
        private ByteBuffer out = in;
        private boolean ends;
        private @Nullable IOException failure;

        /** A turn completes when the source is free, and says whether there is more in it. Returns the next turn. */
        CompletableFuture<Boolean> submit(OrderedWork<Batch> work, long number, CompletableFuture<Boolean> turn) {
            CompletableFuture<Boolean> next = new CompletableFuture<>();
            work.submit(() -> transform(number, turn, next), () -> next.complete(false), Batch::write, dropped -> {});
            return next;
        }

        private Batch transform(long number, CompletableFuture<Boolean> turn, CompletableFuture<Boolean> next)
                throws IOException {
            out.clear();
            ends = true;
            try {
                if (!turn.join()) return this;
                read(number);
            } finally {
                next.complete(!ends);
            }
            apply(number);
            return this;
        }

        private synchronized void apply(long number) {
            try {
                step.apply(cipher, number * chunksPerBatch, in, ends, out);
            } catch (IOException e) {
                failure = e;
            }
        }

        /** After a failure a worker may still be using the cipher, whose memory is native. */
        synchronized void close() {
            cipher.close();
        }

        private void read(long number) throws IOException {
            if (in.capacity() == 0) {
                in = aligned(inBytes + 1);
                out = aligned(chunksPerBatch * key.suite().encryptedChunkBytes() + Aead.TAG_BYTES);
            }
            in.clear();
            if (number > 0) in.put(readAhead);
            ends = !Input.readFully(source, in);
            in.flip();
            if (ends) return;
            readAhead = in.get(inBytes);
            in.limit(inBytes);
        }

        private Batch write() throws IOException {
            writeFully(sink, out.flip());
            if (failure != null) throw failure;
            return this;
        }
    }
}
