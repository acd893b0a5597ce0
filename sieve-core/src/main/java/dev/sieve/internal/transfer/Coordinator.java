package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Link;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one request on one end. It never waits: each {@link #step} does what can be done at once, and gives whatever
 * could block to the workers of its stages. Step it again when its link changes, which the workers also signal.
 */
abstract class Coordinator {
    static final long NEVER = Long.MAX_VALUE;

    final Link link;
    final Scheduler scheduler;
    private @Nullable Throwable failure;
    private boolean done;

    Coordinator(Link link, Scheduler scheduler) {
        this.link = link;
        this.scheduler = scheduler;
    }

    /** Says whether anything happened, in which case another step may do more. */
    public final boolean step() {
        try {
            return failure == null ? advance() : windDown(failure);
        } catch (IOException | RuntimeException | Error e) {
            // A worker may find damage in what arrived before the connection was lost, and that is the graver news.
            if (failure == null
                    || (is(SieveException.Kind.CONNECTION, failure) && is(SieveException.Kind.INTEGRITY, e)))
                failure = e;
            return true;
        }
    }

    /** Says whether the request is over, and no worker uses its files any more. */
    public final boolean isDone() {
        return done;
    }

    /** Throws what the request failed with, if anything. */
    public final void checkSucceeded() throws SieveException {
        if (failure instanceof RuntimeException bug) throw bug;
        if (failure instanceof Error error) throw error;
        if (failure != null) throw Faults.of(failure);
    }

    /** Returns how soon a step is due even if nothing changes. */
    public long nanosUntilDue() {
        return NEVER;
    }

    /** Takes the request further, and says whether anything happened. */
    abstract boolean advance() throws IOException;

    /** Takes the place of {@link #advance} after a failure. It must not throw the same failure again and again. */
    abstract boolean windDown(Throwable cause) throws IOException;

    static boolean is(SieveException.Kind kind, Throwable failure) {
        return failure instanceof SieveException known && known.kind() == kind;
    }

    final boolean finish() {
        done = true;
        return true;
    }

    final <R> OrderedWork<R> newStage(int capacity, Consumer<? super R> discard) {
        return new OrderedWork<>(scheduler, capacity, link::wake, discard);
    }

    /** As {@link OrderedWork#poll}, but a stage that has failed is closed, so that it throws only once. */
    static <R> @Nullable R poll(OrderedWork<R> stage) throws IOException {
        try {
            return stage.poll();
        } catch (IOException | RuntimeException | Error e) {
            stage.close();
            throw e;
        }
    }
}
