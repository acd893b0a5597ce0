package dev.sieve.internal.protocol;

import io.netty.buffer.ByteBuf;

/** The writing end of a channel. Any thread may call it, and no call blocks. */
public interface Outlet {
    /** Takes over the frame, and runs {@code done} when it has left this process or cannot. */
    void write(ByteBuf frame, Runnable done);

    /** Closes the channel once what was written has had a moment to reach the peer. */
    void close(boolean linger);
}
