package dev.sieve.simulation;

import dev.sieve.Delta;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.SimulatedDisk;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** A folder that is sent while another program changes it. It remembers all that each name has held. */
final class SourceFolder implements SimulatedDisk.Observer {
    private static final List<String> FOLDERS = List.of("", "", "d", "d/e");

    /** What a name held, and until when. */
    static final class State {
        final long content;
        final Instant modified;
        long endNanos = Long.MAX_VALUE;

        /**
         * Its start, at each smaller size that the name has had. A file that is rewritten and grows before Sieve has
         * read the changed part looks like a growing log, and so is sent up to the size that it had when it was opened.
         */
        final Set<Long> starts = new HashSet<>();

        State(long content, Instant modified) {
            this.content = content;
            this.modified = modified;
        }

        int size() {
            return (int) (content >>> 32);
        }

        /** No comparison by size and time can tell two such states apart. */
        boolean looksLike(State other) {
            return size() == other.size() && modified.equals(other.modified);
        }
    }

    final SimulatedDisk disk;
    private final World world;
    private final Workload workload;
    private final SplittableRandom random;
    private final List<String> names = new ArrayList<>();
    private final Map<String, List<State>> history = new HashMap<>();
    private final Map<String, Long> appearedNanos = new HashMap<>();
    private Consumer<String> events = name -> {};
    private boolean changing;

    SourceFolder(World world, SimulatedDisk disk) {
        this.world = world;
        this.disk = disk;
        workload = world.workload;
        random = world.random();
        disk.observe(this);
        int count = workload.sizes == Workload.Sizes.MANY ? 60 : workload.sizes == Workload.Sizes.SMALL ? 6 : 3;
        // Every client has the same names.
        for (int i = 0; i < count; i++) names.add(Names.join(FOLDERS.get(i % 4), Texts.NAME + i + ".csv"));
        for (String name : names) {
            if (name.equals(names.get(0)) || random.nextInt(5) > 0) write(name, sizeFor(name));
        }
        disk.syncAll();
    }

    void onEvent(Consumer<String> watcher) {
        events = watcher;
    }

    private int sizeFor(String name) {
        boolean first = name.equals(names.get(0));
        if (workload.sizes == Workload.Sizes.HUGE && first && history.isEmpty()) return 16 << 20;
        if (workload.sizes == Workload.Sizes.RESUMABLE && first) return random.nextInt(270_000, 400_000);
        if (workload.delta == Delta.ALWAYS && first) return random.nextInt(40_000, 80_000);
        return random.nextInt(1 << random.nextInt(workload.sizes == Workload.Sizes.MANY ? 9 : 16));
    }

    /** Makes one change, most often to the file that Sieve is using. Each leaves every file well-formed. */
    void change(String inUse) {
        String any = names.get(random.nextInt(3) == 0 ? 0 : random.nextInt(names.size()));
        String name = names.contains(inUse) && random.nextInt(4) > 0 ? inUse : any;
        SimulatedDisk.Node file = disk.files().get(name);
        if (file != null && file.size() > (1 << 20)) return;
        SimulatedDisk.Node folder = disk.folder(Names.parent(name));
        String other = names.get(random.nextInt(names.size()));
        String change = file == null
                ? "creates"
                : Workload.pick(
                        random,
                        "appends to",
                        "appends to",
                        "overwrites",
                        "overwrites",
                        "edits",
                        "replaces",
                        "renames",
                        "deletes");
        // A long file mostly keeps its start, or there would be little to resume and no use for a delta.
        if (file != null && file.size() >= 40_000 && random.nextInt(4) > 0)
            change = Workload.pick(random, "appends to", "edits");
        world.trace("writer", change, name);
        changing = true;
        switch (change) {
            case "appends to" ->
                disk.overwrite(
                        file, file.size(), Texts.more(workload, random, file.content(), 1 + random.nextInt(500)));
            case "overwrites" -> disk.overwrite(file, 0, Texts.file(workload, random, file.size()));
            case "edits" -> edit(file);
            case "renames" -> {
                if (!other.equals(name)) move(file, name, other);
            }
            case "deletes" -> disk.remove(folder, Names.last(name));
            default -> write(name, sizeFor(name));
        }
        changing = false;
        // What a power cut does to the other program's data is not Sieve's concern.
        disk.syncAll();
    }

    private void write(String name, int size) {
        SimulatedDisk.Node folder = disk.folder(Names.parent(name));
        disk.overwrite(disk.create(folder, "new.tmp", false, 0644), 0, Texts.file(workload, random, size));
        disk.rename(folder, "new.tmp", Names.last(name));
    }

    private void move(SimulatedDisk.Node file, String from, String to) {
        disk.link(disk.folder(Names.parent(to)), Names.last(to), file);
        disk.remove(disk.folder(Names.parent(from)), Names.last(from));
    }

    /** Changes one secret letter, and so keeps the size. */
    private void edit(SimulatedDisk.Node file) {
        byte[] text = Arrays.copyOf(file.content().array(), file.size());
        int at = random.nextInt(text.length + 1);
        while (at < text.length && !Texts.isSecret(text[at])) at++;
        if (at < text.length) text[at] = (byte) (text[at] == 'F' ? 'G' : 'F');
        disk.overwrite(file, 0, text);
    }

    @Override
    public void onEntry(SimulatedDisk.Node folder, String last, SimulatedDisk.Node old, SimulatedDisk.Node now) {
        String name = folder.pathOf(last);
        if (!names.contains(name)) return;
        if (now == null && !changing) world.checkRemovedSource(name, old);
        record(name, now);
    }

    @Override
    public void onContent(SimulatedDisk.Node file) {
        disk.files().forEach((name, node) -> {
            if (node == file && names.contains(name)) record(name, file);
        });
    }

    /** A power cut may bring back a source that Sieve had removed. */
    @Override
    public void afterPowerCut() {
        disk.files().forEach((name, file) -> {
            if (current(name) == null) record(name, file);
        });
    }

    private void record(String name, SimulatedDisk.Node file) {
        State before = current(name);
        if (before != null) before.endNanos = world.nanoTime();
        else appearedNanos.put(name, world.nanoTime());
        if (file != null)
            history.computeIfAbsent(name, same -> new ArrayList<>()).add(stateOf(name, file));
        events.accept(name);
    }

    private State stateOf(String name, SimulatedDisk.Node file) {
        State state = new State(Texts.fingerprint(file.content()), file.modified());
        for (State earlier : statesOf(name)) {
            if (earlier.size() < file.size())
                state.starts.add(Texts.fingerprint(file.content().limit(earlier.size())));
        }
        return state;
    }

    List<State> statesOf(String name) {
        return history.getOrDefault(name, List.of());
    }

    /** Returns null if nothing has the name. */
    State current(String name) {
        List<State> states = statesOf(name);
        State last = states.isEmpty() ? null : states.get(states.size() - 1);
        return last != null && last.endNanos == Long.MAX_VALUE ? last : null;
    }

    boolean hasLackedSince(String name, long nanos) {
        return current(name) == null || appearedNanos.get(name) >= nanos;
    }
}
