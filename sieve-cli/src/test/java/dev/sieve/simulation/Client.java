package dev.sieve.simulation;

import dev.sieve.Delta;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.client.watch.WatchListener;
import dev.sieve.client.watch.Watcher;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.store.SimulatedDisk;
import dev.sieve.vault.internal.backend.EncryptedNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** One user, who runs the real client again and again while the faults last, and once more afterwards. */
final class Client implements WatchListener {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    final String name;
    final SimulatedDisk disk;
    final SourceFolder source;
    final DestinationFolder destination;
    final boolean watches;
    private final World world;
    private final Workload workload;
    private SimulatedProcess process;
    private int runsLeft;
    private long lastStartNanos;

    /** When the present run began, or the largest long. */
    long startNanos = Long.MAX_VALUE;

    Client(
            World world,
            String name,
            SimulatedDisk disk,
            SourceFolder source,
            DestinationFolder destination,
            boolean watches) {
        this.world = world;
        this.name = name;
        this.disk = disk;
        this.source = source;
        this.destination = destination;
        this.watches = watches;
        workload = world.workload;
        runsLeft = workload.sizes == Workload.Sizes.HUGE ? 1 : world.random().nextInt(1, 4);
    }

    boolean isDone() {
        return runsLeft == 0;
    }

    void start(long delayNanos) {
        world.startProgram(delayNanos, () -> {
            boolean finished = run();
            // A watcher that is still alive has outlasted the faults.
            if (world.hasFailed() || (watches && finished)) runsLeft = 0;
            else if (!watches && !world.faults.onTransferEnded()) runsLeft--;
            if (!isDone()) start(world.random().nextLong(Workload.pick(world.random(), SECOND / 100, 2 * SECOND)));
        });
    }

    /** With no more faults, one run must deliver everything. */
    void finish() {
        if (!run()) world.fail(name + " did not finish after the faults had stopped");
        for (String file : undelivered()) world.fail(name + " has finished, but " + file + " has not arrived");
        if (workload.delete && !source.disk.files().keySet().containsAll(destination.names()))
            world.fail(name + " has finished, but the mirror has files that the source lacks");
    }

    private List<String> undelivered() {
        List<String> files = new ArrayList<>(source.disk.files().keySet());
        if (!workload.removeSources)
            files.removeIf(
                    file -> destination.hasHeld(file, lastStartNanos, held -> matches(held, source.current(file))));
        return files;
    }

    private boolean matches(SourceFolder.State held, SourceFolder.State wanted) {
        boolean byContent = workload.checksum || workload.removeSources;
        return held.content == wanted.content || (!byContent && held.looksLike(wanted));
    }

    /** Says whether the run ended with no failure. */
    private boolean run() {
        process = world.newProcess(name, disk);
        startNanos = world.nanoTime();
        lastStartNanos = startNanos;
        boolean[] finished = {false};
        world.as(process, () -> {
            try {
                world.trace(name, "starts", "");
                finished[0] = (watches ? watch() : transfer()) && process.isAlive();
            } catch (SieveException e) {
                world.trace(name, "fails:", e.getMessage());
                world.checkExpected(e);
            } catch (RuntimeException e) {
                world.checkExpected(Faults.of(e));
            }
        });
        world.exit(process);
        startNanos = Long.MAX_VALUE;
        return finished[0];
    }

    private boolean transfer() throws SieveException {
        try (SieveClient client = workload.client().listener(this).build()) {
            TransferReport report = workload.command == Workload.Command.GET
                    ? client.get("./", disk.path)
                    : client.encrypting(workload.atClient()).send(Selection.contentsOf(disk.path), "");
            return report.failed() == 0;
        }
    }

    private boolean watch() throws SieveException {
        try (Watcher watcher = Watcher.builder(workload.client(), disk.path, "")
                .settle(Workload.SETTLE)
                .rescan(Duration.ofSeconds(2))
                .encrypting(workload.atClient())
                .listener(this)
                .build()) {
            stopWhenDone(watcher, process, 0);
            watcher.run();
            return true;
        }
    }

    /** A source that could not be removed stays until the next start, so the watcher is done when it falls idle. */
    private void stopWhenDone(Watcher watcher, SimulatedProcess life, int idleSeconds) {
        world.after(SECOND, () -> {
            boolean idle = world.faults.areOver() && watcher.status().waiting() == 0;
            if (life.isAlive() && idleSeconds < 3) {
                stopWhenDone(watcher, life, idle ? idleSeconds + 1 : 0);
                return;
            }
            if (life.isAlive() && !workload.removeSources)
                undelivered().forEach(file -> world.fail(name + " is idle, but " + file + " has not arrived"));
            watcher.close();
        });
    }

    @Override
    public void onFile(FileResult result) {
        if (!process.isAlive()) return;
        world.trace(name, result.outcome() + " " + result.path(), result.detail());
        if (result.outcome() != FileResult.Outcome.STORED && result.outcome() != FileResult.Outcome.UNCHANGED) return;
        if (result.outcome() == FileResult.Outcome.STORED && result.bytes() < result.size()) {
            // A small file is never resumed, and a marked one goes as a delta only if that is asked for.
            if (workload.sizes == Workload.Sizes.SMALL) world.met.add("delta");
            if (workload.delta != Delta.ALWAYS && workload.marks != Workload.Marks.NONE) world.met.add("resume");
        }
        if (result.plainBytes() > 0) world.met.add(workload.inspectable ? "view" : "clear");
        if (workload.encryption != Workload.Encryption.NONE) world.met.add(workload.encryption.name());
        String file = EncryptedNames.withoutExtension(result.path());
        Predicate<SourceFolder.State> wasOurs = held -> source.statesOf(file).stream()
                .anyMatch(state ->
                        state.endNanos >= startNanos && (matches(held, state) || state.starts.contains(held.content)));
        if (!destination.hasHeld(file, startNanos, wasOurs)) world.fail(file + " was acknowledged, but not durable");
    }

    @Override
    public void onNote(String note) {
        world.trace(name, "notes:", note);
    }

    void checkRemovedSource(String file, SimulatedDisk.Node removed) {
        world.met.add(watches ? "removal by a watcher" : "removal");
        long content = Texts.fingerprint(removed.content());
        if (!workload.removeSources || !destination.hasHeld(file, startNanos, held -> held.content == content))
            world.fail(file + " was removed from the source with no durable copy");
        if (watches && removed.modified().plus(Workload.SETTLE).isAfter(world.now()))
            world.fail(file + " was removed before it had settled");
    }
}
