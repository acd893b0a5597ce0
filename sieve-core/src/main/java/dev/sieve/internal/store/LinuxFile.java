package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A file that is held by a descriptor of our own. */
final class LinuxFile implements FileHandle {
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;
    private static final int F_OFD_SETLK = 37;
    private static final long F_WRLCK = 1;
    private static final int IOV_MAX = 1024;

    /** The kernel needs memory that does not move, so heap buffers are copied, this much at a time. */
    private static final int COPY_BYTES = 256 * 1024;

    final Descriptor descriptor;
    private final String name;
    private @Nullable FileInfo opened;
    private @Nullable FileChannel channel;
    private boolean closed;

    private LinuxFile(Descriptor descriptor, String name) {
        this.descriptor = descriptor;
        this.name = name;
    }

    static FileHandle open(int folder, String name, Directory.Access access) throws IOException {
        if (access == Directory.Access.READ) return openExisting(folder, name, 0);
        if (access == Directory.Access.UPDATE) return openExisting(folder, name, Linux.O_RDWR);
        int mode = access == Directory.Access.CREATE ? 0666 : 0600;
        Descriptor created = Descriptor.tryOpen(folder, name, Linux.O_RDWR | Linux.O_CREAT_EXCL, mode);
        if (created == null) throw Linux.failure(name);
        return new LinuxFile(created, name);
    }

    /** It does not wait for a pipe's writer, but it does wait for a lease, such as Samba's, to be given up. */
    private static FileHandle openExisting(int folder, String name, int flags) throws IOException {
        Descriptor descriptor = Descriptor.tryOpen(folder, name, flags | Linux.O_NONBLOCK | Linux.O_NOCTTY, 0);
        if (descriptor == null && Linux.errno() == Linux.EAGAIN) descriptor = Descriptor.open(folder, name, flags);
        if (descriptor == null) {
            boolean linkOrSocket = Linux.errno() == Linux.ELOOP || Linux.errno() == Linux.ENXIO;
            throw linkOrSocket ? Directory.notRegular(name) : Linux.failure(name);
        }
        LinuxFile file = new LinuxFile(descriptor, name);
        try {
            file.opened = file.stat();
            if (!file.opened.isFile()) throw Directory.notRegular(name);
            // A write sets the times first and copies afterwards. This seek takes the inode's lock, so it waits for a
            // write that the description above already shows.
            file.nextData(0);
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public FileInfo opened() {
        return requireNonNull(opened);
    }

    @Override
    public FileInfo stat() throws IOException {
        try (Descriptor file = descriptor.retain()) {
            FileInfo info = Linux.stat(file.number, "");
            if (info == null) throw new NoSuchFileException(name);
            return info;
        }
    }

    @Override
    public Ownership ownership() throws IOException {
        try (Descriptor file = descriptor.retain()) {
            return Linux.ownership(file.number, name);
        }
    }

    @Override
    public boolean read(long position, ByteBuffer into) throws IOException {
        if (into.isDirect()) {
            int bytes = (int) call(file -> Linux.pread(file, address(into), into.remaining(), position));
            into.position(into.position() + bytes);
            return bytes > 0;
        }
        ByteBuf copy = Buffers.direct(Math.min(COPY_BYTES, into.remaining()));
        try {
            ByteBuffer direct = copy.nioBuffer(0, copy.capacity());
            boolean any = read(position, direct);
            into.put(direct.flip());
            return any;
        } finally {
            copy.release();
        }
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        long at = position;
        for (int next = 0; next < content.length; ) {
            if (!content[next].hasRemaining()) next++;
            else at += content[next].isDirect() ? writeDirect(at, content, next) : writeCopy(at, content[next]);
        }
    }

    /** Writes some of the run of direct buffers that starts at {@code first}. */
    private long writeDirect(long position, ByteBuffer[] content, int first) throws IOException {
        int end = first;
        while (end < content.length && end - first < IOV_MAX && content[end].isDirect()) end++;
        long[] vector = new long[2 * (end - first)];
        for (int i = first; i < end; i++) {
            vector[2 * (i - first)] = address(content[i]);
            vector[2 * (i - first) + 1] = content[i].remaining();
        }
        long written = call(file -> Linux.pwritev(file, vector, vector.length / 2, position));
        long rest = written;
        for (int i = first; rest > 0; i++) {
            int bytes = (int) Math.min(rest, content[i].remaining());
            content[i].position(content[i].position() + bytes);
            rest -= bytes;
        }
        return written;
    }

    private long writeCopy(long position, ByteBuffer heap) throws IOException {
        int bytes = Math.min(COPY_BYTES, heap.remaining());
        ByteBuf copy = Buffers.direct(bytes);
        try {
            copy.writeBytes(heap.slice().limit(bytes));
            write(position, new ByteBuffer[] {copy.nioBuffer()});
        } finally {
            copy.release();
        }
        heap.position(heap.position() + bytes);
        return bytes;
    }

    private static long address(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct)) + direct.position();
    }

    @Override
    public void setSize(long size) throws IOException {
        call(file -> Linux.ftruncate(file, size));
    }

    @Override
    public void setMode(int mode) throws IOException {
        call(file -> Linux.fchmod(file, mode));
    }

    @Override
    public void setModified(Instant time) throws IOException {
        call(file -> Linux.futimens(file, Linux.times(time)));
    }

    @Override
    public void sync(boolean withMetadata) throws IOException {
        call(file -> withMetadata ? Linux.fsync(file) : Linux.fdatasync(file));
    }

    /** This kind of lock conflicts with the JDK's, but it does not end when another descriptor is closed. */
    @Override
    public boolean tryLock() throws IOException {
        try (Descriptor file = descriptor.retain()) {
            long[] wholeFile = {F_WRLCK, 0, 0, 0};
            if (Linux.fcntl(file.number, F_OFD_SETLK, wholeFile) == 0) return true;
            if (Linux.errno() == Linux.EAGAIN || Linux.errno() == Linux.EACCES) return false;
            throw Linux.failure(name);
        }
    }

    @Override
    public long nextData(long position) {
        try (Descriptor file = descriptor.retain()) {
            long offset = Linux.lseek(file.number, position, SEEK_DATA);
            if (offset >= 0) return offset;
            return Linux.errno() == Linux.ENXIO ? Long.MAX_VALUE : position;
        } catch (ClosedChannelException reportedByTheNextRead) {
            return position;
        }
    }

    @Override
    public long nextHole(long position) {
        try {
            return call(file -> Linux.lseek(file, position, SEEK_HOLE));
        } catch (IOException unknown) {
            return Long.MAX_VALUE;
        }
    }

    @Override
    public synchronized FileChannel channel() throws IOException {
        if (closed) throw new ClosedChannelException();
        if (channel == null) channel = FileChannel.open(Path.of(descriptor.path()));
        return channel;
    }

    private long call(IntToLongFunction systemCall) throws IOException {
        try (Descriptor file = descriptor.retain()) {
            return Linux.check(systemCall.applyAsLong(file.number), name);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) return;
        closed = true;
        descriptor.close();
        if (channel != null) channel.close();
    }
}
