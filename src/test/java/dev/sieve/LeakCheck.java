package dev.sieve;

import io.netty.util.ResourceLeakDetector;
import io.netty.util.ResourceLeakDetectorFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test class after which Netty's leak detector has something to say; left to itself, it only logs. Every
 * module compiles this class, and JUnit applies it to all their tests.
 */
public final class LeakCheck implements AfterAllCallback {
    private static final List<Detector<?>> DETECTORS = new CopyOnWriteArrayList<>();
    private static final BlockingQueue<String> LEAKS = new LinkedBlockingQueue<>();

    static {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ResourceLeakDetectorFactory.setResourceLeakDetectorFactory(new ResourceLeakDetectorFactory() {
            @Override
            @SuppressWarnings("deprecation") // It is the one abstract method.
            public <T> ResourceLeakDetector<T> newResourceLeakDetector(Class<T> type, int interval, long maxActive) {
                Detector<T> detector = new Detector<>(type, interval);
                DETECTORS.add(detector);
                return detector;
            }
        });
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        verify();
    }

    /** Throws if anything has become unreachable without being released. */
    static void verify() throws InterruptedException {
        if (DETECTORS.isEmpty()) return;
        // The references of one collection are queued in no order, but all before those of the next.
        collectGarbage();
        collectGarbage();
        for (Detector<?> detector : DETECTORS) detector.poll();
        List<String> leaks = new ArrayList<>();
        LEAKS.drainTo(leaks);
        if (!leaks.isEmpty()) throw new AssertionError("never released: " + String.join("\n", leaks));
    }

    private static void collectGarbage() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> sentinel = new PhantomReference<>(new Object(), queue);
        try {
            System.gc();
            if (queue.remove(60_000) == null) throw new AssertionError("the garbage collector did not run");
        } finally {
            Reference.reachabilityFence(sentinel);
        }
    }

    private static final class Detector<T> extends ResourceLeakDetector<T> {
        Detector(Class<T> type, int interval) {
            super(type, interval);
        }

        /** A detector looks for leaks only when it is given something new to track. */
        @SuppressWarnings("unchecked") // It never looks at what it tracks.
        void poll() {
            T probe = (T) new Object();
            trackForcibly(probe).close(probe);
        }

        @Override
        protected boolean needReport() {
            return true;
        }

        @Override
        protected void reportTracedLeak(String type, String records) {
            LEAKS.add(type + records);
        }

        @Override
        protected void reportUntracedLeak(String type) {
            LEAKS.add(type);
        }
    }
}
