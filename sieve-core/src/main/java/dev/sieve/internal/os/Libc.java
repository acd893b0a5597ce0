package dev.sieve.internal.os;

import com.sun.jna.LastErrorException;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The few C library calls that Java 17 lacks: a vectorised byte search, and finding the holes of a file. */
public final class Libc {
    private static final int O_RDONLY_NONBLOCK_CLOEXEC = 0x80800;
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;
    private static final int ENXIO = 6;

    private static volatile boolean loaded;

    private Libc() {}

    /** Loads the bindings if need be, which takes tens of milliseconds, and says whether that worked. */
    public static boolean load() {
        return Platform.bindingsAllowed() && Calls.BOUND;
    }

    /** Says whether the bindings can be used at no further cost. */
    public static boolean isLoaded() {
        return loaded;
    }

    /**
     * Returns the index of the first byte from {@code from} on that is {@code value} or NUL.
     *
     * @param terminator the index of a NUL, which keeps the search inside the buffer
     */
    public static int indexOfByteOrNul(ByteBuf direct, int from, int terminator, byte value) {
        Objects.checkFromToIndex(from, terminator, direct.capacity());
        if (direct.getByte(terminator) != 0) throw new IllegalArgumentException("no terminator");
        long address = direct.memoryAddress();
        return (int) (Calls.strchrnul(address + from, value) - address);
    }

    /** A second descriptor of a file, for asking where its holes are. */
    public static final class HoleFinder implements AutoCloseable {
        private final int descriptor;

        private HoleFinder(int descriptor) {
            this.descriptor = descriptor;
        }

        /** Returns null where holes cannot be found. */
        public static @Nullable HoleFinder open(byte[] path) {
            if (!load()) return null;
            int descriptor = Calls.open(Arrays.copyOf(path, path.length + 1), O_RDONLY_NONBLOCK_CLOEXEC);
            return descriptor < 0 ? null : new HoleFinder(descriptor);
        }

        /** Returns the first offset from {@code position} on that is in no hole, or the largest long if none is. */
        public long nextData(long position) {
            try {
                return Calls.lseek(descriptor, position, SEEK_DATA);
            } catch (LastErrorException e) {
                return e.getErrorCode() == ENXIO ? Long.MAX_VALUE : position;
            }
        }

        /** Returns the first offset from {@code position} on that is in a hole or at the end. */
        public long nextHole(long position) {
            try {
                return Calls.lseek(descriptor, position, SEEK_HOLE);
            } catch (LastErrorException e) {
                return Long.MAX_VALUE;
            }
        }

        @Override
        public void close() {
            Calls.close(descriptor);
        }
    }

    private static final class Calls {
        static final boolean BOUND = bind();

        private static boolean bind() {
            loaded = Platform.bind(Calls.class, List.of("c"));
            return loaded;
        }

        static native long strchrnul(long text, int value);

        static native int open(byte[] path, int flags);

        static native long lseek(int descriptor, long offset, int whence) throws LastErrorException;

        static native int close(int descriptor);
    }
}
