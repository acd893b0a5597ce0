package dev.sieve.vault.internal.file;

/**
 * How a stream's chunks are shared out. Memory is twice the batch for each thread and for one more.
 *
 * @param batchBytes how much a thread takes at a time, rounded down to whole chunks
 */
public record Parallelism(int threads, int batchBytes) {
    public static final int MAX_THREADS = 256;

    /** Large enough to make the system calls cheap, and small enough to stay in a core's cache. */
    private static final int BATCH_BYTES = 512 * 1024;

    private static final int MAX_BATCH_BYTES = 64 << 20;

    public Parallelism {
        if (threads < 1 || threads > MAX_THREADS) {
            throw new IllegalArgumentException("the number of threads must be from 1 to " + MAX_THREADS);
        }
        if (batchBytes < 1 || batchBytes > MAX_BATCH_BYTES) {
            throw new IllegalArgumentException("a batch must be from 1 byte to 64 MiB");
        }
    }

    public static Parallelism of(int threads) {
        return new Parallelism(threads, BATCH_BYTES);
    }

    public static Parallelism allCores() {
        return of(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));
    }

    int chunksPerBatch(Suite suite) {
        return Math.max(1, batchBytes / suite.chunkBytes());
    }
}
