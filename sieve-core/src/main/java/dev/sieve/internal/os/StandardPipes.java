package dev.sieve.internal.os;

import java.util.List;

/** The pipes behind this process's standard input and output. */
public final class StandardPipes {
    private static final int F_SETPIPE_SZ = 1031;

    /** The most that Linux gives a user by default. It starts a pipe at 64 KiB. */
    private static final int PIPE_BYTES = 1 << 20;

    private static final boolean BOUND = Platform.bind(StandardPipes.class, List.of("c"));

    private StandardPipes() {}

    /** Lets each hold more, so that its two ends wake each other less often. A refusal only costs speed. */
    public static void enlarge() {
        if (!BOUND) return;
        fcntl(0, F_SETPIPE_SZ, PIPE_BYTES);
        fcntl(1, F_SETPIPE_SZ, PIPE_BYTES);
    }

    private static native int fcntl(int descriptor, int command, long argument);
}
