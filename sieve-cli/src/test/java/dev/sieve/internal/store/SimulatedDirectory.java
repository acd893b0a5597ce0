package dev.sieve.internal.store;

import dev.sieve.simulation.Replaces;
import dev.sieve.simulation.SimulatedProcess;
import dev.sieve.simulation.World;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;

/** The system calls on a {@link SimulatedDisk}, below the real backend. Before each one, a fault may strike. */
public final class SimulatedDirectory implements Directory {
    private final World world = World.current();
    private final SimulatedProcess process = world.process();
    private final SimulatedDisk disk;
    private final SimulatedDisk.Node folder;
    private int holders = 1;

    private SimulatedDirectory(SimulatedDisk disk, SimulatedDisk.Node folder) {
        this.disk = disk;
        this.folder = folder;
        process.descriptors++;
    }

    /** Stands in for the root of a disk that is used through descriptors. */
    public static final class ByDescriptor {
        private ByDescriptor() {}

        @Replaces(LinuxDirectory.class)
        public static Directory open(Path root) throws IOException {
            return SimulatedDirectory.open(root);
        }
    }

    @Replaces(PortableDirectory.class)
    public static Directory open(Path root) throws IOException {
        SimulatedDisk disk = World.current().diskAt(root);
        if (disk == null) throw new NoSuchFileException(root.toString());
        return new SimulatedDirectory(disk, disk.root);
    }

    private void call(String call, String name) throws IOException {
        world.beforeCall(process, disk, call, folder.pathOf(name));
    }

    private SimulatedDisk.Node find(String name) {
        if (holders == 0) world.fail(process.name + " used a folder that it had closed");
        return name.equals(SELF) ? folder : folder.entries.get(name);
    }

    private SimulatedDisk.Node existing(String name) throws NoSuchFileException {
        SimulatedDisk.Node node = find(name);
        if (node == null) throw new NoSuchFileException(name);
        return node;
    }

    private void checkFree(String name) throws IOException {
        if (folder != disk.root && folder.links == 0) throw new NoSuchFileException(name);
        if (find(name) != null) throw new FileAlreadyExistsException(name);
    }

    @Override
    public FileInfo stat(String name) throws IOException {
        call("stat", name);
        return find(name) == null ? null : disk.describe(find(name));
    }

    @Override
    public Directory openFolder(String name) throws IOException {
        call("open", name);
        SimulatedDisk.Node node = find(name);
        return node != null && node.isFolder() ? new SimulatedDirectory(disk, node) : null;
    }

    @Override
    public FileHandle openFile(String name, Access access) throws IOException {
        if (access == Access.CREATE || access == Access.CREATE_PRIVATE) {
            call("create", name);
            checkFree(name);
            return new File(name, disk.create(folder, name, false, access == Access.CREATE ? 0644 : 0600));
        }
        call("open", name);
        if (existing(name).isFolder()) throw Directory.notRegular(name);
        return new File(name, existing(name));
    }

    @Override
    public Reader read() throws IOException {
        call("list", "");
        Iterator<String> names = List.copyOf(folder.entries.keySet()).iterator();
        return new Reader() {
            @Override
            public String next() {
                return names.hasNext() ? names.next() : null;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void makeFolder(String name, boolean ownerOnly) throws IOException {
        call("mkdir", name);
        checkFree(name);
        disk.create(folder, name, true, ownerOnly ? 0700 : 0755);
    }

    @Override
    public void makeLink(String name, String target) throws IOException {
        throw new IOException("a simulated disk has no symbolic links");
    }

    @Override
    public void makeHardLink(String name, Directory from, String existing) throws IOException {
        call("link", name);
        checkFree(name);
        disk.link(folder, name, ((SimulatedDirectory) from).existing(existing));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        call("rename", to);
        existing(from);
        disk.rename(folder, from, to);
    }

    @Override
    public void remove(String name, boolean isFolder) throws IOException {
        call("remove", name);
        if (existing(name).isFolder() && !existing(name).entries.isEmpty()) throw new DirectoryNotEmptyException(name);
        disk.remove(folder, name);
    }

    @Override
    public void setMode(String name, int mode) throws IOException {
        call("chmod", name);
        disk.setMode(existing(name), mode);
    }

    @Override
    public void setModified(String name, Instant time) throws IOException {
        call("utimes", name);
        disk.setModified(existing(name), time);
    }

    @Override
    public void sync(String name) throws IOException {
        call("sync", name);
        disk.sync(existing(name), true);
    }

    @Override
    public Object identity() {
        return folder.inode;
    }

    @Override
    public long device() {
        return disk.device;
    }

    @Override
    public FileSystemHandle openFileSystem() {
        if (!disk.syncsAsAWhole) return null;
        return new FileSystemHandle() {
            @Override
            public void sync() throws IOException {
                world.beforeCall(process, disk, "syncfs", "");
                disk.syncAll();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean mayIgnoreCase() {
        return false;
    }

    @Override
    public Directory retain() {
        holders++;
        return this;
    }

    @Override
    public void close() {
        if (--holders == 0) process.descriptors--;
    }

    private final class File implements FileHandle {
        private final String name;
        private final SimulatedDisk.Node file;
        private final FileInfo opened;
        private boolean closed;

        File(String name, SimulatedDisk.Node file) {
            this.name = name;
            this.file = file;
            opened = disk.describe(file);
            process.descriptors++;
        }

        private void use(String call) throws IOException {
            if (closed) throw new IOException("the file is closed");
            call(call, name);
        }

        @Override
        public FileInfo opened() {
            return opened;
        }

        @Override
        public FileInfo stat() throws IOException {
            use("fstat");
            return disk.describe(file);
        }

        @Override
        public Ownership ownership() {
            return new Ownership(0, file.links);
        }

        @Override
        public boolean read(long position, ByteBuffer into) throws IOException {
            use(position > 0 && into.remaining() > 2 ? "read on" : "read");
            if (position >= file.size()) return false;
            int bytes = (int) Math.min(into.remaining(), file.size() - position);
            into.put(file.content().slice((int) position, bytes));
            return true;
        }

        @Override
        public void write(long position, ByteBuffer[] content) throws IOException {
            use("write");
            for (ByteBuffer part : content) {
                int bytes = part.remaining();
                disk.write(file, position, part);
                position += bytes;
            }
        }

        @Override
        public void setSize(long size) throws IOException {
            use("truncate");
            disk.setSize(file, (int) size);
        }

        @Override
        public void setMode(int mode) throws IOException {
            use("chmod");
            disk.setMode(file, mode);
        }

        @Override
        public void setModified(Instant time) throws IOException {
            use("utimes");
            disk.setModified(file, time);
        }

        @Override
        public void sync(boolean withMetadata) throws IOException {
            use("sync");
            disk.sync(file, withMetadata);
        }

        @Override
        public boolean tryLock() throws IOException {
            use("lock");
            if (file.lock instanceof File holder && holder != this && holder.isOpen()) return false;
            file.lock = this;
            return true;
        }

        private boolean isOpen() {
            return !closed && process.isAlive();
        }

        @Override
        public FileChannel channel() {
            return null;
        }

        @Override
        public void close() {
            if (!closed) process.descriptors--;
            closed = true;
        }
    }
}
