package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** The reading end of a channel that has joined a link. Confined to that channel's thread. */
public final class Inlet {
    private final int lane;
    private final Inbox inbox;
    private final FrameAssembler assembler;
    private boolean failed;

    Inlet(int lane, Inbox inbox) {
        this.lane = lane;
        this.inbox = inbox;
        assembler = new FrameAssembler(lane, inbox);
    }

    public int lane() {
        return lane;
    }

    /** Takes what has arrived; the buffer stays the caller's. */
    public void feed(ByteBuf bytes) {
        if (failed) return;
        inbox.heard(lane);
        try {
            assembler.feed(bytes);
        } catch (SieveException e) {
            fail(e);
        }
    }

    /** See {@link FrameAssembler#gap()}. */
    public @Nullable ByteBuf gap() {
        return assembler.gap();
    }

    /** See {@link FrameAssembler#filled}. */
    public void filled(int bytes) {
        inbox.heard(lane);
        try {
            assembler.filled(bytes);
        } catch (SieveException e) {
            fail(e);
        }
    }

    /** Nothing more will come. */
    public void closed() {
        fail(Faults.lost(Lane.describe(lane) + " was closed"));
    }

    public void fail(SieveException cause) {
        failed = true;
        assembler.discard();
        inbox.laneFailed(lane, cause);
    }
}
