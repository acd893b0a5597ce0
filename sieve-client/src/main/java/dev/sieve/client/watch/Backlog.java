package dev.sieve.client.watch;

import static java.util.Objects.requireNonNull;

import dev.sieve.batch.BatchRule;
import dev.sieve.client.watch.Pending.Comparison;
import dev.sieve.internal.os.BackOff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what leaves when. A file has a timer, while it settles or waits for a retry, then stands in the queue that
 * the {@link BatchRule} empties, then is sent. It has no threads and does no I/O of its own. Safe for any thread.
 */
final class Backlog {
    static final int MAX_FILES = 50_000;
    private static final long RESTLESS_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final BackOff RETRY = new BackOff(Duration.ofSeconds(1), Duration.ofMinutes(10));

    /** The folder as it is now. */
    interface Disk {
        /** Returns null unless a file or a link has the name. */
        @Nullable
        FileSnapshot file(String name);
    }

    /** @param limitNanos after which a file leaves although it still changes, or {@link BatchRule#NEVER} */
    record Rules(BatchRule batch, long settleNanos, long limitNanos, int maxFiles) {}

    private final Rules rules;
    private final Disk disk;
    private final Deliveries deliveries;
    private final Consumer<String> notes;
    private final LongSupplier clock;
    private final Map<String, Pending> files = new HashMap<>();
    private final NavigableSet<Pending> timers = new TreeSet<>(
            Comparator.<Pending>comparingLong(file -> file.dueNanos).thenComparingLong(file -> file.number));
    private final Set<Pending> queue = new LinkedHashSet<>();
    private long noticed;
    private int failing;

    /** @param clock counts nanoseconds from about 0 */
    Backlog(Rules rules, Disk disk, Deliveries deliveries, Consumer<String> notes, LongSupplier clock) {
        this.rules = rules;
        this.disk = disk;
        this.deliveries = deliveries;
        this.notes = notes;
        this.clock = clock;
    }

    /** Takes note of a file, which is {@code old} if it was there at the start. Returns false if there is no room. */
    synchronized boolean saw(String name, FileSnapshot snapshot, boolean old) {
        long delivered = deliveries.stateOf(name);
        Pending file = files.get(name);
        if (file != null) {
            // One that is being sent is examined again afterwards.
            if (!file.sending && !snapshot.equals(file.snapshot)) changed(file, snapshot);
        } else if (delivered != snapshot.state()) {
            if (!hasRoom()) return false;
            Comparison unknown = old || deliveries.hasGaps() ? Comparison.SIZE_AND_TIME : Comparison.CONFIRMED;
            Comparison comparison = delivered == DeliveryTable.UNKNOWN ? unknown : Comparison.CONTENT;
            file = new Pending(name, noticed++, snapshot, comparison, clock.getAsLong());
            files.put(name, file);
            settle(file);
        }
        return true;
    }

    /** Describes what waits, together with what the caller knows. */
    synchronized Watcher.Status status(Instant lastSuccess, String trouble) {
        long now = clock.getAsLong();
        long oldest = files.values().stream()
                .mapToLong(file -> file.noticedNanos)
                .min()
                .orElse(now);
        String wrong = trouble.isEmpty() && failing > 0 ? "some files fail" : trouble;
        return new Watcher.Status(files.size(), failing, Duration.ofNanos(now - oldest), lastSuccess, wrong);
    }

    @Nullable
    FileSnapshot onDisk(String name) {
        return disk.file(name);
    }

    synchronized boolean hasRoom() {
        return files.size() < rules.maxFiles();
    }

    /** Returns the files that leave now on a free link, if any. Each must be given its outcome below. */
    synchronized List<Pending> take() {
        long now = clock.getAsLong();
        while (!timers.isEmpty() && timers.first().dueNanos <= now) {
            Pending file = requireNonNull(timers.pollFirst());
            if (!mayLeave(file, now)) continue;
            if (!isOverdue(file, file.dueNanos)) file.changingSinceNanos = Pending.AT_REST;
            queue.add(file);
        }
        List<Pending> batch = new ArrayList<>();
        // A file may have changed or gone while it queued, and the rule then decides anew.
        while (batch.size() < rules.batch().release(batch.size() + queue.size(), waitOfOldest(batch, now))) {
            Pending file = queue.iterator().next();
            queue.remove(file);
            if (mayLeave(file, now)) batch.add(file);
        }
        if (rules.batch().release(batch.size() + queue.size(), waitOfOldest(batch, now)) == 0) {
            toFront(batch);
            return List.of();
        }
        for (Pending file : batch) file.sending = true;
        return batch;
    }

    /** Returns how long {@link #take} will have nothing unless a file is seen, or {@link BatchRule#NEVER}. */
    synchronized long nanosUntilDue() {
        long now = clock.getAsLong();
        long timer = timers.isEmpty() ? BatchRule.NEVER : Math.max(0, timers.first().dueNanos - now);
        return Math.min(timer, rules.batch().nanosUntilDue(queue.size(), waitOfOldest(List.of(), now)));
    }

    /** The server has the file, or will not have it. If it has changed meanwhile, it starts again. */
    synchronized void delivered(Pending file) {
        deliveries.add(file.name, file.snapshot.state());
        forget(file);
        FileSnapshot snapshot = disk.file(file.name);
        if (snapshot != null) saw(file.name, snapshot, false);
    }

    /** The server has a file of that size and time, which is not proof enough. */
    synchronized void doubted(Pending file) {
        file.comparison = Comparison.CONTENT;
        returned(List.of(file));
    }

    /** The session failed through no fault of these files, which keep their place. */
    synchronized void returned(List<Pending> batch) {
        for (Pending file : batch) file.sending = false;
        toFront(batch);
    }

    /** Sets the time of the next try, and says whether the failure is news. */
    synchronized boolean failed(Pending file, String reason) {
        file.sending = false;
        if (disk.file(file.name) == null) {
            forget(file);
            return false;
        }
        if (file.failures == 0 && failing >= rules.maxFiles() / 2) { // They must not crowd out the sound ones.
            notes.accept("over " + failing
                    + " files have failed; further ones are retried at each rescan without a message");
            forget(file);
            return false;
        }
        if (file.failures == 0) failing++;
        file.changingSinceNanos = Pending.AT_REST;
        setTimer(file, clock.getAsLong() + RETRY.nanosAfter(++file.failures));
        boolean news = !reason.equals(file.lastFailure);
        file.lastFailure = reason;
        return news;
    }

    /** Looks at a file that has neither a timer nor a place in the queue. One that may not leave is dealt with. */
    private boolean mayLeave(Pending file, long now) {
        FileSnapshot snapshot = disk.file(file.name);
        if (snapshot != null && snapshot.equals(file.snapshot)) return true;
        if (snapshot != null && isOverdue(file, now)) {
            adopt(file, snapshot);
            return true;
        }
        // When room is short, a file that still changes gives way, until an event or a rescan finds it again.
        if (snapshot == null || !hasRoom()) forget(file);
        else changed(file, snapshot);
        return false;
    }

    private void changed(Pending file, FileSnapshot snapshot) {
        long now = clock.getAsLong();
        adopt(file, snapshot);
        if (queue.contains(file) && isOverdue(file, now)) return;
        queue.remove(file);
        file.changingSinceNanos = Math.min(file.changingSinceNanos, now);
        settle(file);
        boolean restless = now - file.changingSinceNanos >= RESTLESS_NANOS + rules.settleNanos();
        if (restless && !file.calledRestless && rules.limitNanos() == BatchRule.NEVER) {
            file.calledRestless = true;
            notes.accept(file.name + ": it keeps changing, so it waits; give --settle-limit to send it anyway");
        }
    }

    private static void adopt(Pending file, FileSnapshot snapshot) {
        file.snapshot = snapshot;
        if (file.comparison == Comparison.SIZE_AND_TIME) file.comparison = Comparison.CONFIRMED;
    }

    private boolean isOverdue(Pending file, long now) {
        return now - file.changingSinceNanos >= rules.limitNanos();
    }

    private void settle(Pending file) {
        long now = clock.getAsLong();
        long quiet = Math.max(rules.settleNanos(), file.snapshot.tickNanos());
        long left = rules.limitNanos() - (now - file.changingSinceNanos);
        setTimer(file, now + Math.max(0, Math.min(quiet, left)));
    }

    private void setTimer(Pending file, long dueNanos) {
        timers.remove(file);
        file.dueNanos = dueNanos;
        timers.add(file);
    }

    private long waitOfOldest(List<Pending> batch, long now) {
        if (!batch.isEmpty()) return now - batch.get(0).dueNanos;
        return queue.isEmpty() ? 0 : now - queue.iterator().next().dueNanos;
    }

    private void toFront(List<Pending> batch) {
        if (batch.isEmpty()) return;
        List<Pending> rest = List.copyOf(queue);
        queue.clear();
        queue.addAll(batch);
        queue.addAll(rest);
    }

    private void forget(Pending file) {
        files.remove(file.name);
        if (file.failures > 0) failing--;
    }
}
