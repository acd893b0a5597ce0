package dev.sieve.simulation;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.Identities;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** What the product calls in the simulation, in place of the machine's clock, chance, threads and paths. */
@SuppressWarnings("DoNotCallSuggester") // Only rewritten code calls these.
public final class SystemCalls {
    private SystemCalls() {}

    @Replaces(System.class)
    public static long nanoTime() {
        return World.current().nanoTime();
    }

    @Replaces(Instant.class)
    public static Instant now() {
        return World.current().now();
    }

    @Replaces
    public static long nextLong(RandomGenerator real, long bound) {
        return World.current().random().nextLong(bound);
    }

    @Replaces
    public static long nextLong(ThreadLocalRandom real, long origin, long bound) {
        return World.current().random().nextLong(origin, bound);
    }

    @Replaces
    public static void nextBytes(ThreadLocalRandom real, byte[] bytes) {
        World.current().random().nextBytes(bytes);
    }

    @Replaces
    public static long pid(ProcessHandle real) {
        return World.current().process().id;
    }

    @Replaces(ProcessHandle.class)
    public static Optional<ProcessHandle> of(long id) {
        return World.current().isRunning(id) ? Optional.of(ProcessHandle.current()) : Optional.empty();
    }

    @Replaces
    public static int availableProcessors(Runtime real) {
        return 2;
    }

    /** Keeps the windows near their smallest size, so that a file of modest size fills them. */
    @Replaces(in = "WindowBudget")
    public static long maxMemory(Runtime real) {
        return 4 << 20;
    }

    /** The real number comes from the boot id, and its length on the wire would make a trace depend on that. */
    @Replaces(Identities.class)
    public static long readMachine() {
        return 1;
    }

    @Replaces(Buffers.class)
    public static ByteBuf direct(int bytes) {
        return World.current().memory.allocate(bytes);
    }

    // Threads, and waiting for them.

    @Replaces(Workers.class)
    public static ExecutorService unbounded(String name) {
        return new Pool(!name.equals("sieve-listener"));
    }

    @Replaces(java.util.concurrent.Executors.class)
    public static ExecutorService newCachedThreadPool(ThreadFactory threads) {
        return new Pool(true);
    }

    @Replaces(Workers.class)
    public static ExecutorService pool(String name, int threads) {
        return new Pool(false);
    }

    @Replaces(Workers.class)
    public static Thread once(String name, Runnable task) {
        World.current().execute(task);
        return new Thread(task);
    }

    /** The watcher's scanning thread only hands its scanner to the simulation. */
    @Replaces(in = "Watcher")
    public static void start(Thread thread) {
        Runnable body = thread;
        body.run();
    }

    @Replaces
    public static Object get(Future<?> task) throws ExecutionException, InterruptedException {
        World.current().await(task::isDone);
        return task.get();
    }

    @Replaces
    public static void acquireUninterruptibly(Semaphore permits) {
        World.current().await(permits::tryAcquire);
    }

    @Replaces
    public static boolean tryAcquire(Semaphore permits, long time, TimeUnit unit) {
        World.current().await(() -> permits.availablePermits() > 0, unit.toNanos(time));
        return permits.tryAcquire();
    }

    @Replaces
    public static boolean await(CountDownLatch latch, long time, TimeUnit unit) {
        World.current().await(() -> latch.getCount() == 0, unit.toNanos(time));
        return latch.getCount() == 0;
    }

    // Those who make these calls hold a lock, which one thread cannot make others respect. So only writers run.

    @Replaces(Thread.class)
    public static void sleep(long millis) {
        World.current().sleep(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Replaces
    public static void sleep(TimeUnit unit, long time) {
        World.current().sleep(unit.toNanos(time));
    }

    @Replaces
    public static void timedWait(TimeUnit unit, Object monitor, long time) {
        World.current().sleep(unit.toNanos(time));
    }

    // A path is only ever the root of a simulated disk. All below it is reached through a Directory.

    @Replaces
    public static Path toRealPath(Path path, LinkOption... options) {
        return path;
    }

    @Replaces(Files.class)
    public static boolean isDirectory(Path path, LinkOption... options) {
        return World.current().diskAt(path) != null;
    }

    @Replaces(Files.class)
    public static boolean isReadable(Path path) {
        return isDirectory(path);
    }

    @Replaces(value = Files.class, in = "WatchedFolder")
    public static BasicFileAttributes readAttributes(Path path, Class<BasicFileAttributes> type, LinkOption... options)
            throws IOException {
        return Files.readAttributes(path.getRoot(), type);
    }

    @Replaces(Files.class)
    public static FileStore getFileStore(Path path) throws IOException {
        throw new IOException("a simulated disk has no type");
    }

    @Replaces
    public static WatchService newWatchService(FileSystem real) throws IOException {
        throw new IOException("events come from the simulation");
    }

    /** Runs a task as a later step if it could wait for a disk. One that only computes or reports runs at once. */
    private static final class Pool extends AbstractExecutorService {
        private final boolean later;

        Pool(boolean later) {
            this.later = later;
        }

        @Override
        public void execute(Runnable task) {
            if (later) World.current().execute(task);
            else task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long time, TimeUnit unit) {
            return true;
        }
    }
}
