package dev.sieve.server;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Decides which sessions work, in the order in which they asked.
 *
 * <p>A request needs a turn and a window. A turn counts only while the request moves, so nobody has to be ended for
 * one. A window is memory that the peer may fill at any time, so it is freed only by ending its session.
 */
final class Turns {
    /** A request that has stood still for this long lets another work. */
    private static final long STALLED_NANOS = Duration.ofSeconds(3).toNanos();

    /** A client that has more to ask does so sooner than this. */
    private static final long IDLE_NANOS = Duration.ofSeconds(3).toNanos();

    /** A busy watcher is never idle for long. Once another client has waited, a gap this short is enough. */
    private static final long GAP_NANOS = Duration.ofMillis(100).toNanos();

    /** A slow line may take this long over one block, whatever the timeout. */
    private static final long MIN_PATIENCE_NANOS = Duration.ofSeconds(30).toNanos();

    private static final long WARNING_NANOS = Duration.ofMinutes(10).toNanos();

    /** A client may hash or check a large file for minutes before it sends anything. */
    private static final long LONG_PATIENCE_NANOS = Duration.ofMinutes(10).toNanos();

    /** What a stalled request waits for. */
    enum Delay {
        /** The server's own listeners, which is no fault of the client's. */
        LISTENERS,
        /** A stream that is silent, or a reader that does not read. */
        PIPE,
        UNKNOWN
    }

    /** A session. No method may wait. */
    interface Holder {
        /** Returns for how long its request has not moved. */
        long stalledNanos();

        Delay delay();

        /** Ends the session, which is either idle or stalled. */
        void evict(boolean idle);
    }

    private enum State {
        IDLE,
        WAITING,
        WORKING,
        EVICTED
    }

    private final int maxTurns;
    private final int maxWindows;
    private final long patienceNanos;
    private final LongSupplier clock;

    // Guarded by this, as are the fields of the tickets.
    private final Set<Ticket> tickets = new LinkedHashSet<>();
    private final Set<Ticket> windows = new LinkedHashSet<>();
    private final Set<Ticket> queue = new LinkedHashSet<>();
    private long assignedNanos;
    private long warnedNanos;

    /** A request that has been stalled for {@code patience} may be ended if another needs its window. */
    Turns(int maxTurns, int maxWindows, Duration patience, LongSupplier clock) {
        this.maxTurns = maxTurns;
        this.maxWindows = maxWindows;
        this.clock = clock;
        patienceNanos = Math.max(MIN_PATIENCE_NANOS, patience.toNanos());
        assignedNanos = clock.getAsLong();
        warnedNanos = assignedNanos - WARNING_NANOS;
    }

    /** One session's standing. */
    final class Ticket {
        private final Holder holder;
        private State state = State.IDLE;
        private long sinceNanos = clock.getAsLong();
        private boolean mayContinue;
        private CountDownLatch granted = new CountDownLatch(1);

        private Ticket(Holder holder) {
            this.holder = holder;
        }

        /** Joins the queue, and returns a latch that opens when the turn has come. */
        CountDownLatch ask() {
            synchronized (Turns.this) {
                granted = new CountDownLatch(1);
                if (become(State.WAITING)) queue.add(this);
                assign();
                return granted;
            }
        }

        /** Gives the turn back. {@code mayContinue} says that the request may be one part of a longer transfer. */
        void finish(boolean mayContinue) {
            synchronized (Turns.this) {
                this.mayContinue = mayContinue;
                become(State.IDLE);
                assign();
            }
        }

        void leave() {
            synchronized (Turns.this) {
                for (Set<Ticket> each : List.of(tickets, windows, queue)) each.remove(this);
                assign();
            }
        }

        private boolean become(State next) {
            if (state == State.EVICTED) return false;
            state = next;
            sinceNanos = clock.getAsLong();
            return true;
        }

        private long ageNanos() {
            return clock.getAsLong() - sinceNanos;
        }

        private long stalledNanos() {
            return Math.min(ageNanos(), holder.stalledNanos());
        }

        private boolean isIdleFor(long nanos) {
            return state == State.IDLE && ageNanos() >= nanos;
        }

        private void evict() {
            holder.evict(state == State.IDLE);
            become(State.EVICTED);
        }
    }

    synchronized Ticket enter(Holder holder) {
        Ticket ticket = new Ticket(holder);
        tickets.add(ticket);
        return ticket;
    }

    /** Acts on the time that has passed. All who wait call this often, so most calls do nothing. */
    synchronized void review() {
        if (clock.getAsLong() - assignedNanos >= GAP_NANOS) assign();
    }

    /** Ends the session that has been idle longest, and says whether there was one. */
    synchronized boolean evictIdle() {
        Optional<Ticket> idle = oldest(tickets, ticket -> ticket.isIdleFor(IDLE_NANOS));
        idle.ifPresent(Ticket::evict);
        return idle.isPresent();
    }

    /** Says whether it is time to tell the operator again that clients wait. */
    synchronized boolean isWarningDue() {
        if (clock.getAsLong() - warnedNanos < WARNING_NANOS) return false;
        warnedNanos = clock.getAsLong();
        return true;
    }

    private void assign() {
        assignedNanos = clock.getAsLong();
        if (queue.isEmpty()) return;
        long freeTurns = maxTurns - count(each -> each.state == State.WORKING && each.stalledNanos() < STALLED_NANOS);
        long leaving = count(each -> each.state == State.EVICTED);
        boolean mayEvict = true;
        for (Ticket next : List.copyOf(queue)) {
            if (freeTurns <= 0) return;
            if (windows.contains(next) || windows.size() < maxWindows) {
                queue.remove(next);
                windows.add(next);
                next.become(State.WORKING);
                next.granted.countDown();
                freeTurns--;
            } else if (leaving > 0) {
                leaving--;
            } else if (mayEvict) {
                // Those behind it have waited less, so they would find nobody to evict either.
                mayEvict = freeWindowFor(next);
                if (mayEvict) freeTurns--;
            }
        }
    }

    private boolean freeWindowFor(Ticket waiter) {
        boolean overdue = waiter.ageNanos() >= IDLE_NANOS;
        Optional<Ticket> victim = oldest(
                        windows, each -> each.isIdleFor(overdue && !each.mayContinue ? GAP_NANOS : IDLE_NANOS))
                .or(() -> oldest(windows, this::hasStalledTooLong));
        victim.ifPresent(Ticket::evict);
        return victim.isPresent();
    }

    private boolean hasStalledTooLong(Ticket ticket) {
        if (ticket.state != State.WORKING || ticket.stalledNanos() < patienceNanos) return false;
        return switch (ticket.holder.delay()) {
            case LISTENERS -> false;
            case PIPE -> true;
            case UNKNOWN -> ticket.stalledNanos() >= LONG_PATIENCE_NANOS;
        };
    }

    private long count(Predicate<Ticket> condition) {
        return windows.stream().filter(condition).count();
    }

    private static Optional<Ticket> oldest(Set<Ticket> among, Predicate<Ticket> condition) {
        return among.stream().filter(condition).max(Comparator.comparingLong(Ticket::ageNanos));
    }
}
