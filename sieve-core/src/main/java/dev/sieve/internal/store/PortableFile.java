package dev.sieve.internal.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file that is open through the JDK, which can reach its metadata only by name. */
final class PortableFile implements FileHandle {
    private static final Set<OpenOption> READ = Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS);
    private static final Set<OpenOption> UPDATE =
            Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, NOFOLLOW_LINKS);
    private static final Set<OpenOption> CREATE =
            Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW);
    private static final int MAX_OPEN_ATTEMPTS = 8;

    private final PortableDirectory folder;
    private final FileChannel channel;
    private final @Nullable FileInfo opened;
    private volatile String name;

    /** A second descriptor, for finding holes. Few files have any, so the bindings are loaded only when one asks. */
    private @Nullable FileHandle holes;

    private boolean askedForHoles;

    private PortableFile(PortableDirectory folder, String name, FileChannel channel, @Nullable FileInfo opened) {
        this.folder = folder;
        this.name = name;
        this.channel = channel;
        this.opened = opened;
    }

    static FileHandle open(PortableDirectory folder, String name, Directory.Access access) throws IOException {
        if (access == Directory.Access.READ) return openExisting(folder, name, READ);
        if (access == Directory.Access.UPDATE) return openExisting(folder, name, UPDATE);
        FileAttribute<?>[] mode = access == Directory.Access.CREATE ? new FileAttribute<?>[0] : OwnerOnly.file();
        try {
            return new PortableFile(folder, name, FileChannel.open(folder.resolve(name), CREATE, mode), null);
        } catch (IOException e) {
            throw folder.explain(e);
        }
    }

    /** The JDK cannot describe an open file, so the name must mean the same file before and after it is opened. */
    private static FileHandle openExisting(PortableDirectory folder, String name, Set<OpenOption> options)
            throws IOException {
        for (int attempt = 0; attempt < MAX_OPEN_ATTEMPTS; attempt++) {
            FileInfo before = folder.stat(name);
            if (before == null) throw new NoSuchFileException(name);
            if (!before.isFile()) throw Directory.notRegular(name);
            FileChannel channel = FileChannel.open(folder.resolve(name), options);
            boolean same = false;
            try {
                FileInfo after = folder.stat(name);
                same = after != null && after.isSameFile(before);
                if (same) return new PortableFile(folder, name, channel, after);
            } finally {
                if (!same) channel.close();
            }
        }
        throw new IOException("it keeps changing");
    }

    @Override
    public FileInfo opened() {
        return requireNonNull(opened);
    }

    @Override
    public FileInfo stat() throws IOException {
        FileInfo info = folder.stat(name);
        if (info == null) throw new NoSuchFileException(name);
        return info;
    }

    @Override
    public Ownership ownership() throws IOException {
        if (!PortableDirectory.UNIX) return new Ownership(0, 1);
        Map<String, Object> unix = Files.readAttributes(folder.resolve(name), "unix:uid,nlink", NOFOLLOW_LINKS);
        return new Ownership((Integer) requireNonNull(unix.get("uid")), (Integer) requireNonNull(unix.get("nlink")));
    }

    @Override
    public boolean read(long position, ByteBuffer into) throws IOException {
        return channel.read(into, position) >= 0;
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        long bytes = 0;
        for (ByteBuffer part : content) bytes += part.remaining();
        try {
            channel.position(position);
            while (bytes > 0) bytes -= channel.write(content);
        } catch (IOException e) {
            throw folder.explain(e);
        }
    }

    @Override
    public void setSize(long size) throws IOException {
        if (size > channel.size()) write(size - 1, new ByteBuffer[] {ByteBuffer.allocate(1)});
        else channel.truncate(size);
    }

    @Override
    public void setMode(int mode) throws IOException {
        folder.setMode(name, mode);
    }

    @Override
    public void setModified(Instant time) throws IOException {
        folder.setModified(name, time);
    }

    @Override
    public void sync(boolean withMetadata) throws IOException {
        folder.needingRoom(() -> channel.force(withMetadata));
    }

    /** The lock ends as soon as this process closes any descriptor of the file, as setting its time does. */
    @Override
    public boolean tryLock() throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    @Override
    public void renamed(String newName) {
        name = newName;
    }

    @Override
    public long nextData(long position) {
        FileHandle finder = holeFinder();
        return finder == null ? position : finder.nextData(position);
    }

    @Override
    public long nextHole(long position) {
        FileHandle finder = holeFinder();
        return finder == null ? Long.MAX_VALUE : finder.nextHole(position);
    }

    private synchronized @Nullable FileHandle holeFinder() {
        if (askedForHoles || opened == null || !Platform.bindingsAllowed() || !Linux.AVAILABLE) return holes;
        askedForHoles = true;
        try {
            FileHandle second =
                    LinuxFile.open(Linux.AT_FDCWD, RawPaths.text(folder.resolve(name)), Directory.Access.READ);
            if (second.opened().isSameFile(opened)) holes = second;
            else second.close();
        } catch (IOException gone) {
            // The holes are then read as zeros.
        }
        return holes;
    }

    @Override
    public FileChannel channel() {
        return channel;
    }

    @Override
    public synchronized void close() throws IOException {
        askedForHoles = true;
        try (channel) {
            if (holes != null) holes.close();
        }
    }
}
