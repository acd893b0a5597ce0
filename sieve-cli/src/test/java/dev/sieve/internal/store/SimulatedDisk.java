package dev.sieve.internal.store;

import dev.sieve.simulation.World;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A file system in memory that knows what is durable. A power cut keeps any mixture of a file's old and new pages, and
 * its old or its new size. It keeps a folder's changes up to some point, as a journal does, whatever it keeps of other
 * folders and of the files that they name.
 */
public final class SimulatedDisk {
    private static final int PAGE_BYTES = 4096;

    /** File times come from a coarse clock, as on Linux. */
    private static final long TICK_NANOS = 4_000_000;

    /** Hears of each change as it is made. */
    public interface Observer {
        /** A name has been given to a file, or taken from one. Either may be null. */
        default void onEntry(Node folder, String name, Node old, Node now) {}

        default void onContent(Node file) {}

        /** The power has been cut, and the disk shows what survived. */
        default void afterPowerCut() {}
    }

    /** A file or a folder. */
    public static final class Node {
        final long inode;
        final Map<String, Node> entries;
        int mode;
        int links;
        Instant changed;
        Object lock;
        private Instant modified;
        private byte[] content = new byte[0];
        private int size;

        private final Map<String, Node> durableEntries = new TreeMap<>();

        /** Each change is atomic. A null value removes its name. */
        private final List<Map<String, Node>> unsyncedChanges = new ArrayList<>();

        private long syncedChanges;
        private byte[] durableContent = content;
        private Instant durableModified;
        private boolean contentSynced = true;

        // A folder is never moved, so these stay true of one.
        private Node parent;
        private long madeByChange;
        private String path = "";

        private Node(long inode, boolean folder, int mode, Instant now) {
            this.inode = inode;
            this.mode = mode;
            entries = folder ? new TreeMap<>() : null;
            modified = now;
            changed = now;
            durableModified = now;
        }

        public boolean isFolder() {
            return entries != null;
        }

        public ByteBuffer content() {
            return ByteBuffer.wrap(content, 0, size);
        }

        public int size() {
            return size;
        }

        public Instant modified() {
            return modified;
        }

        public Instant changed() {
            return changed;
        }

        public String pathOf(String name) {
            return Names.join(path, name);
        }

        /** Says whether a file's content and time would survive a power cut. */
        public boolean isSynced() {
            return contentSynced && modified.equals(durableModified);
        }

        /** Returns the number of a folder's last change. */
        public long lastChange() {
            return syncedChanges + unsyncedChanges.size();
        }

        /** Says whether a folder's change, and the way from the root to that folder, would survive a power cut. */
        public boolean hasSynced(long change) {
            return change <= syncedChanges && (parent == null || parent.hasSynced(madeByChange));
        }
    }

    public final Path path;
    public final Node root;
    final long device;

    /** Whether one call can sync all of it, as on ext4 and not on NFS. */
    final boolean syncsAsAWhole;

    private final World world;
    private final List<Node> nodes = new ArrayList<>();
    private Observer observer = new Observer() {};
    private long freeBytes = Long.MAX_VALUE;

    public SimulatedDisk(World world, String name, long device) {
        this.world = world;
        this.device = device;
        path = Path.of("/simulated", name);
        syncsAsAWhole = world.random().nextInt(4) > 0;
        root = newNode(true, 0755);
    }

    public void observe(Observer value) {
        observer = value;
    }

    public void setFreeBytes(long bytes) {
        freeBytes = bytes;
    }

    /** Returns the regular files by their paths, without unfinished ones. */
    public Map<String, Node> files() {
        Map<String, Node> files = new TreeMap<>();
        collect(root, files);
        return files;
    }

    private static void collect(Node folder, Map<String, Node> files) {
        folder.entries.forEach((name, node) -> {
            if (node.isFolder()) collect(node, files);
            else if (!Names.isReserved(name)) files.put(folder.pathOf(name), node);
        });
    }

    /** Returns a folder, and first makes it if need be. */
    public Node folder(String name) {
        if (name.isEmpty()) return root;
        Node parent = folder(Names.parent(name));
        Node found = parent.entries.get(Names.last(name));
        return found != null ? found : create(parent, Names.last(name), true, 0755);
    }

    public Node create(Node folder, String name, boolean isFolder, int mode) {
        Node node = newNode(isFolder, mode);
        node.parent = folder;
        node.path = folder.pathOf(name);
        node.madeByChange = folder.lastChange() + 1;
        link(folder, name, node);
        return node;
    }

    private Node newNode(boolean folder, int mode) {
        nodes.add(new Node(nodes.size() + 1, folder, mode, stamp()));
        return nodes.get(nodes.size() - 1);
    }

    public void link(Node folder, String name, Node node) {
        change(folder, Collections.singletonMap(name, node));
    }

    public void remove(Node folder, String name) {
        change(folder, Collections.singletonMap(name, null));
    }

    public void rename(Node folder, String from, String to) {
        Map<String, Node> change = new LinkedHashMap<>();
        change.put(to, folder.entries.get(from));
        change.put(from, null);
        change(folder, change);
    }

    private void change(Node folder, Map<String, Node> change) {
        folder.unsyncedChanges.add(change);
        folder.modified = stamp();
        folder.changed = stamp();
        change.forEach((name, node) -> {
            Node old = node == null ? folder.entries.remove(name) : folder.entries.put(name, node);
            if (node != null) countLink(node, 1);
            if (old != null) countLink(old, -1);
            observer.onEntry(folder, name, old, node);
        });
    }

    private void countLink(Node node, int more) {
        node.links += more;
        node.changed = stamp();
        if (node.links == 0 && freeBytes != Long.MAX_VALUE) freeBytes += node.size;
    }

    /** Writes as much as fits, and throws if that is not all. */
    void write(Node file, long position, ByteBuffer bytes) throws DiskFullException {
        long wanted = Math.max(0, position + bytes.remaining() - file.size);
        int fitting = (int) Math.max(0, bytes.remaining() - Math.max(0, wanted - freeBytes));
        if (freeBytes != Long.MAX_VALUE) freeBytes -= Math.min(freeBytes, wanted);
        if (fitting > 0) {
            resize(file, (int) Math.max(file.size, position + fitting));
            bytes.get(file.content, (int) position, fitting);
            written(file);
        }
        if (bytes.hasRemaining()) throw new DiskFullException("no space left on device");
    }

    /** Replaces all from a position on, in one step, for a program other than Sieve. */
    public void overwrite(Node file, int position, byte[] bytes) {
        resize(file, position + bytes.length);
        System.arraycopy(bytes, 0, file.content, position, bytes.length);
        written(file);
    }

    void setSize(Node file, int size) {
        resize(file, size);
        written(file);
    }

    private static void resize(Node file, int size) {
        if (size > file.content.length) file.content = Arrays.copyOf(file.content, Math.max(size, 2 * file.size));
        if (size < file.size) Arrays.fill(file.content, size, file.size, (byte) 0);
        file.size = size;
    }

    private void written(Node file) {
        file.contentSynced = false;
        setModified(file, stamp());
        observer.onContent(file);
    }

    void setModified(Node node, Instant time) {
        node.modified = time;
        node.changed = stamp();
    }

    void setMode(Node node, int mode) {
        node.mode = mode;
        node.changed = stamp();
    }

    private Instant stamp() {
        return world.now().minusNanos(world.nanoTime() % TICK_NANOS);
    }

    void sync(Node node, boolean withMetadata) {
        if (node.isFolder()) keepChanges(node, node.unsyncedChanges.size());
        if (!node.contentSynced) node.durableContent = Arrays.copyOf(node.content, node.size);
        node.contentSynced = true;
        if (withMetadata) node.durableModified = node.modified;
    }

    public void syncAll() {
        for (Node node : nodes) {
            if (node.isFolder() || node.links > 0) sync(node, true);
        }
    }

    private static void keepChanges(Node folder, int count) {
        List<Map<String, Node>> kept = folder.unsyncedChanges.subList(0, count);
        for (Map<String, Node> change : kept) folder.durableEntries.putAll(change);
        folder.durableEntries.values().removeIf(Objects::isNull);
        folder.syncedChanges += count;
        kept.clear();
    }

    public void cutPower() {
        SplittableRandom random = world.random();
        for (Node node : nodes) {
            node.links = 0;
            if (random.nextBoolean()) node.modified = node.durableModified;
            if (node.isFolder()) loseChanges(node, random.nextInt(node.unsyncedChanges.size() + 1));
            else if (!node.contentSynced) losePages(node, random);
            sync(node, true);
        }
        for (Node node : nodes) {
            if (node.isFolder()) node.entries.values().forEach(named -> named.links++);
        }
        observer.afterPowerCut();
    }

    private static void loseChanges(Node folder, int kept) {
        keepChanges(folder, kept);
        folder.unsyncedChanges.clear();
        folder.entries.clear();
        folder.entries.putAll(folder.durableEntries);
    }

    private static void losePages(Node file, SplittableRandom random) {
        if (random.nextBoolean()) resize(file, file.durableContent.length);
        byte[] old = Arrays.copyOf(file.durableContent, file.size);
        int lostIn8 = random.nextInt(9);
        for (int at = 0; at < file.size; at += PAGE_BYTES) {
            if (random.nextInt(8) < lostIn8)
                System.arraycopy(old, at, file.content, at, Math.min(PAGE_BYTES, file.size - at));
        }
    }

    FileInfo describe(Node node) {
        int type = node.isFolder() ? 0040000 : 0100000;
        FileInfo.Unix unix = new FileInfo.Unix(0, 0, node.links, null);
        return new Inode(device, node.inode)
                .describe(type | node.mode, node.size, node.modified, node.changed, "", unix);
    }
}
