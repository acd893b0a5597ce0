package dev.sieve.internal.os;

import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Objects;

/** The C library's vectorised byte search, which Java 17 lacks. */
public final class Libc {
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

    private static final class Calls {
        static final boolean BOUND = bind();

        private static boolean bind() {
            loaded = Platform.bind(Calls.class, List.of("c"));
            return loaded;
        }

        static native long strchrnul(long text, int value);
    }
}
