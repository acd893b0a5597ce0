package dev.sieve.simulation;

import dev.sieve.SieveException;
import dev.sieve.internal.store.SimulatedDisk;
import dev.sieve.internal.transfer.Simulation;
import dev.sieve.internal.transport.Transport;
import dev.sieve.server.SimulatedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One run: a server, its clients and their disks, under the faults that a seed decides. */
public final class World extends Simulation {
    public static final Transport TRANSPORT = new Transport(true, true, UnaryOperator.identity());

    private static final Instant START = Instant.parse("2026-01-01T00:00:00.000000001Z");
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long WATCHED_FAULT_NANOS = 8 * SECOND;

    /** Well under the hour after which the product takes it that the system has written a file back. */
    private static final long MAX_NANOS = 1800 * SECOND;

    private static final long MAX_STEPS = 200_000;

    private static World current;

    public final Adversity faults;
    final Workload workload;
    final Plant plant;
    final Wiretap wiretap;
    final Memory memory = new Memory(this);
    /** The faults and the rarer paths that this run has met. */
    final Set<String> met = new HashSet<>();

    private final Thread thread = Thread.currentThread();
    private final Consumer<String> log;
    private final Map<Path, SimulatedDisk> disks = new HashMap<>();
    private final Map<SimulatedDisk, SourceFolder> sources = new LinkedHashMap<>();
    private final Map<SimulatedDisk, DestinationFolder> destinations = new LinkedHashMap<>();
    private final List<SimulatedProcess> processes = new ArrayList<>();
    private final List<Client> clients = new ArrayList<>();
    private final SimulatedDisk serverDisk;
    private SimulatedServer server;
    private AssertionError failure;
    private long trace;

    /** Takes where to print the trace, or null. */
    World(long seed, Plant plant, Consumer<String> log) {
        super(seed);
        this.plant = plant;
        this.log = log;
        workload = new Workload(random());
        faults = new Adversity(this);
        wiretap = new Wiretap(this, workload);
        serverDisk = newDisk("server");
    }

    public static World current() {
        if (Thread.currentThread() != current.thread) current.fail("a second thread has started");
        return current;
    }

    /** Returns a digest of all that happened, or throws the first broken promise. */
    long run() {
        current = this;
        try {
            runClients();
        } finally {
            memory.checkAllReleased();
        }
        if (failure != null) throw failure;
        return trace;
    }

    private void runClients() {
        trace("workload", workload.toString(), "");
        addClients();
        skip(SECOND);
        startServer();
        for (Client client : clients) client.start(client.watches ? 0 : 1 + random().nextLong(SECOND / 2));
        sources.keySet().forEach(this::keepWriting);
        if (workload.command == Workload.Command.WATCH) after(WATCHED_FAULT_NANOS, faults::stop);
        await(() -> clients.stream().allMatch(Client::isDone));
        faults.stop();
        // What a dead client's session still does must not be taken for the work of the last runs.
        runUntil(() -> hasFailed() || (faults.areOver() && server.process.isAlive() && server.process.sessions == 0));
        for (Client client : clients) {
            if (!hasFailed()) client.finish();
        }
        runUntil(() -> false);
        exit(server.process);
    }

    private void addClients() {
        boolean gets = workload.command == Workload.Command.GET;
        List<SourceFolder> all = new ArrayList<>();
        if (gets) sources.put(serverDisk, new SourceFolder(this, serverDisk));
        else destinations.put(serverDisk, new DestinationFolder(this, serverDisk, all));
        for (int i = 1; i <= workload.clients; i++) {
            SimulatedDisk disk = newDisk("client" + i);
            if (gets) destinations.put(disk, new DestinationFolder(this, disk, all));
            else sources.put(disk, new SourceFolder(this, disk));
            clients.add(new Client(
                    this,
                    "client" + i,
                    disk,
                    sources.get(gets ? serverDisk : disk),
                    destinations.get(gets ? disk : serverDisk),
                    i == 1 && workload.command == Workload.Command.WATCH));
        }
        all.addAll(sources.values());
    }

    private SimulatedDisk newDisk(String name) {
        SimulatedDisk disk = new SimulatedDisk(this, name, disks.size() + 1);
        disks.put(disk.path, disk);
        return disk;
    }

    public SimulatedDisk diskAt(Path path) {
        return disks.get(path);
    }

    private void keepWriting(SimulatedDisk disk) {
        after(random().nextLong(SECOND), () -> {
            faults.write(disk, "", 0);
            if (!faults.areOver()) keepWriting(disk);
        });
    }

    // Processes.

    SimulatedProcess newProcess(String name, SimulatedDisk disk) {
        SimulatedProcess process = new SimulatedProcess(name, processes.size() + 1, disk);
        processes.add(process);
        if (hasFailed()) process.die(false);
        return process;
    }

    public SimulatedProcess process() {
        return (SimulatedProcess) owner();
    }

    boolean isRunning(long id) {
        return processes.get((int) id - 1).isAlive();
    }

    private void startServer() {
        if (hasFailed()) return;
        // A dead server's code must have let go of the names that it claimed, as a new process would have none.
        if (server != null && server.process.sessions > 0) {
            after(SECOND / 10, this::startServer);
            return;
        }
        SimulatedProcess process = newProcess("server", serverDisk);
        process.onDeath(() -> as(this, () -> after(faults.lasting(), this::startServer)));
        as(process, () -> {
            try {
                server = new SimulatedServer(serverDisk.path, workload::atServer, workload::server);
            } catch (SieveException e) {
                process.die(false);
            }
        });
    }

    /** Returns null if the server is down. */
    public Socket connect(boolean secure) {
        boolean up = server != null && server.process.isAlive() && process().isAlive();
        return up ? Socket.connect(process(), server, secure) : null;
    }

    void kill(SimulatedProcess process, boolean powerCut) {
        trace(process.name, powerCut ? "loses power" : "is killed", "");
        process.die(powerCut);
        if (!powerCut) return;
        if (destinations.containsKey(process.disk))
            destinations.get(process.disk).beforePowerCut();
        process.disk.cutPower();
    }

    /** Ends a process in good order. */
    void exit(SimulatedProcess process) {
        boolean scans = clients.get(0).watches && process.name.equals(clients.get(0).name);
        if (process.isAlive() && process.descriptors != 0 && !scans)
            fail(process.name + " left " + process.descriptors + " files open");
        process.die(false);
    }

    /** Returns when the oldest transfer that may still delete began. */
    long oldestTransferNanos() {
        long oldest = server.oldestSessionNanos();
        for (Client client : clients) oldest = Math.min(oldest, client.startNanos);
        return oldest;
    }

    boolean hasOverlappingSessions() {
        return server.hasOverlappingSessions();
    }

    // Time and steps.

    public Instant now() {
        return START.plusNanos(nanoTime());
    }

    @Override
    public void execute(Runnable task) {
        after(process().isAlive() ? faults.workerDelayNanos() : 0, task);
    }

    public void await(BooleanSupplier condition) {
        if (runUntil(condition)) return;
        fail("nothing more can happen, but something still waits");
        throw failure;
    }

    /** Even the shortest wait lets others run. */
    void await(BooleanSupplier condition, long nanos) {
        boolean[] over = {false};
        if (nanos < MAX_NANOS) after(nanos, () -> over[0] = true);
        await(() -> over[0] || condition.getAsBoolean());
    }

    void sleep(long nanos) {
        skip(nanos);
        if (nanos > 0 && isSource(process().disk)) faults.write(process().disk, "", 1);
    }

    @Override
    protected void afterStep(long number, Object owner) {
        if (owner instanceof SimulatedProcess process && process.isAlive()) faults.afterStep(process);
        trace = 31 * trace + number;
        if (nanoTime() > MAX_NANOS || number > MAX_STEPS) fail("it does not finish");
        if (nanoTime() > 2 * MAX_NANOS || number > 2 * MAX_STEPS) throw failure;
        if (hasFailed()) List.copyOf(processes).forEach(process -> process.die(false));
    }

    // Disks.

    public void beforeCall(SimulatedProcess process, SimulatedDisk disk, String call, String path) throws IOException {
        if (process.isAlive()) faults.beforeCall(process, disk, call, path);
        if (!process.isAlive()) throw new IOException("the process is dead");
        met.add(call);
        trace(process.name, call, path);
    }

    boolean isSource(SimulatedDisk disk) {
        return sources.containsKey(disk);
    }

    void changeSource(SimulatedDisk disk, String inUse) {
        sources.get(disk).change(inUse);
    }

    /** Tells the current process of most changes to its folder. As with real events, some are lost. */
    public void onSourceEvent(Consumer<String> watcher) {
        sources.get(process().disk).onEvent(name -> {
            if (random().nextInt(8) > 0) watcher.accept(name);
        });
    }

    void onDiskError(SimulatedDisk disk) {
        if (destinations.containsKey(disk)) destinations.get(disk).onError();
    }

    void checkRemovedSource(String name, SimulatedDisk.Node file) {
        Client remover = clients.stream()
                .filter(client -> client.name.equals(process().name))
                .findFirst()
                .orElse(null);
        if (remover == null) fail("the server removed " + name + ", which it only serves");
        else remover.checkRemovedSource(name, file);
    }

    // The verdict.

    /** No fault explains a broken protocol or an internal error. */
    public void checkExpected(SieveException cause) {
        String reason = String.valueOf(cause.getMessage());
        if (process().isAlive() && (reason.contains("internal error") || reason.contains("broke the protocol")))
            fail(process().name + " failed: " + reason, cause);
    }

    /** Notes a broken promise. It is not thrown, since the product might catch it; every process dies instead. */
    public void fail(String what) {
        fail(what, null);
    }

    private void fail(String what, Throwable cause) {
        if (failure != null) return;
        trace("FAILURE", what, "");
        failure = new AssertionError(what, cause);
        faults.stop();
    }

    boolean hasFailed() {
        return failure != null;
    }

    void trace(String who, String what, Object detail) {
        trace = 31 * trace + Objects.hash(nanoTime(), who, what, detail);
        if (log != null && failure == null)
            log.accept(String.format(Locale.ROOT, "%11.6f %-8s %s %s", nanoTime() / 1e9, who, what, detail));
    }
}
