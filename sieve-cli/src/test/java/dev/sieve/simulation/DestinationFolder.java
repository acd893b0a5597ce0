package dev.sieve.simulation;

import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.SimulatedDisk;
import dev.sieve.vault.internal.backend.EncryptedNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Checks each change to a folder that receives files, and remembers what each name has held durably. */
final class DestinationFolder implements SimulatedDisk.Observer {
    /** A file's time under one name. One that was replaced before the sync of its folder counts from that sync on. */
    private static final class Stay {
        SimulatedDisk.Node file;
        SourceFolder.State state;
        BooleanSupplier durable;
        long startNanos;
        long endNanos = Long.MAX_VALUE;
    }

    final SimulatedDisk disk;
    private final World world;
    private final List<SourceFolder> sources;

    /** By the names that the sources use. Old versions are not among them. */
    private final Map<String, List<Stay>> stays = new TreeMap<>();

    private final Set<SimulatedDisk.Node> visible = new HashSet<>();
    private long lastErrorNanos = -1;

    DestinationFolder(World world, SimulatedDisk disk, List<SourceFolder> sources) {
        this.world = world;
        this.disk = disk;
        this.sources = sources;
        disk.observe(this);
    }

    /** A disk that has failed a call may have lost what it shows, so storing that again is no fault. */
    void onError() {
        lastErrorNanos = world.nanoTime();
    }

    @Override
    public void onEntry(SimulatedDisk.Node folder, String last, SimulatedDisk.Node old, SimulatedDisk.Node now) {
        if (Names.isReserved(last) || (now != null ? now : old).isFolder()) return;
        String path = folder.pathOf(last);
        boolean keptOld = old != null && disk.files().containsValue(old);
        if (old != null
                && world.workload.versions
                && !keptOld
                && (now == null || !now.content().equals(old.content())))
            world.fail(path + " was lost, though versions are kept");
        if (Names.isVersion(path)) return;
        String name = EncryptedNames.withoutExtension(path);
        Stay before = current(name);
        if (before != null) before.endNanos = world.nanoTime();
        if (now == null) {
            checkDeletion(name);
            return;
        }
        if (!now.isSynced()) world.fail(name + " is visible before it is durable");
        long change = folder.lastChange();
        Stay stay = arrive(name, now, () -> folder.hasSynced(change));
        // A client that has vanished and come back may send what its old session is storing. Only one copy may stay.
        boolean excused =
                world.hasOverlappingSessions() && (!keptOld || world.workload.encryption != Workload.Encryption.NONE);
        if (before != null && isRepeated(before, stay) && !excused) world.fail(name + " was stored twice");
    }

    private Stay arrive(String name, SimulatedDisk.Node file, BooleanSupplier durable) {
        Stay stay = new Stay();
        stay.file = file;
        stay.state = stateOf(name, file);
        stay.durable = durable;
        stay.startNanos = world.nanoTime();
        stays.computeIfAbsent(name, same -> new ArrayList<>()).add(stay);
        visible.add(file);
        return stay;
    }

    /** Returns what a file holds, which must be an exact copy of what a source has held. */
    private SourceFolder.State stateOf(String name, SimulatedDisk.Node file) {
        long content = fingerprintOf(file);
        boolean known = sources.stream()
                .flatMap(source -> source.statesOf(name).stream())
                .anyMatch(state -> state.content == content || state.starts.contains(content));
        if (!known) world.fail(name + " is partial or mixed: no source ever held this content");
        return new SourceFolder.State(content, file.modified());
    }

    private long fingerprintOf(SimulatedDisk.Node file) {
        try {
            return Texts.fingerprint(world.workload.plaintextOf(file.content()));
        } catch (IOException damaged) {
            return -1;
        }
    }

    /** A comparison by content cannot read an encrypted file, and so sends it again by design. */
    private boolean isRepeated(Stay before, Stay again) {
        Workload workload = world.workload;
        boolean byContent = workload.removeSources || workload.command == Workload.Command.WATCH;
        // Two clients may make the same file in the same instant, if it has no more than a header.
        return again.state.size() > Texts.HEADER_BYTES
                && before.state.content == again.state.content
                && before.file.modified().equals(again.file.modified())
                && lastErrorNanos < before.startNanos
                && !(byContent && workload.encryption != Workload.Encryption.NONE);
    }

    private void checkDeletion(String name) {
        world.met.add("deletion");
        long since = world.oldestTransferNanos();
        if (!world.workload.delete || sources.stream().noneMatch(source -> source.hasLackedSince(name, since)))
            world.fail(name + " was deleted, though the source had it");
    }

    @Override
    public void onContent(SimulatedDisk.Node file) {
        if (visible.contains(file)) world.fail("a stored file was written to, and so was partial or mixed");
    }

    /** Runs while the disk still knows what is unsynced. A stay that is not durable by now never will be. */
    void beforePowerCut() {
        for (List<Stay> ofName : stays.values()) {
            for (Stay stay : ofName) {
                boolean durable = stay.durable.getAsBoolean();
                stay.durable = () -> durable;
            }
        }
    }

    @Override
    public void afterPowerCut() {
        Map<String, SimulatedDisk.Node> files = new TreeMap<>();
        disk.files().forEach((path, file) -> {
            if (!Names.isVersion(path)) files.put(EncryptedNames.withoutExtension(path), file);
        });
        for (String name : stays.keySet()) {
            Stay stay = current(name);
            if (stay == null) continue;
            if (stay.durable.getAsBoolean() && files.get(name) != stay.file)
                world.fail(name + " was durable, and the power cut took it");
            stay.endNanos = world.nanoTime();
        }
        // A file may be back under its temporary name.
        visible.retainAll(disk.files().values());
        files.forEach((name, file) -> arrive(name, file, () -> true));
    }

    private Stay current(String name) {
        List<Stay> all = stays.getOrDefault(name, List.of());
        Stay last = all.isEmpty() ? null : all.get(all.size() - 1);
        return last != null && last.endNanos == Long.MAX_VALUE ? last : null;
    }

    /** Says whether a name has durably held an accepted state at some time from {@code sinceNanos} on. */
    boolean hasHeld(String name, long sinceNanos, Predicate<SourceFolder.State> accepted) {
        return stays.getOrDefault(name, List.of()).stream()
                .anyMatch(stay ->
                        stay.endNanos >= sinceNanos && stay.durable.getAsBoolean() && accepted.test(stay.state));
    }

    Set<String> names() {
        Set<String> names = new TreeSet<>(stays.keySet());
        names.removeIf(name -> current(name) == null);
        return names;
    }
}
