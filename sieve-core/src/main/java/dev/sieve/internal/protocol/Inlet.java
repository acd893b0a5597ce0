package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The reading end of one connection that has joined a link. Confined to that connection's thread. */
public final class Inlet {
    private final Link link;
    private final Inbox inbox;
    private final Channel channel;
    private final FrameAssembler assembler;

    /** Whether the connection has failed, or its lane has moved to another. Either way, nothing more counts. */
    private boolean ended;

    private boolean doneEarly;

    Inlet(Link link, Inbox inbox, Channel channel) {
        this.link = link;
        this.inbox = inbox;
        this.channel = channel;
        assembler = new FrameAssembler(channel.lane, link.welcome().features(), new Frames());
    }

    public int lane() {
        return channel.lane;
    }

    /** Takes what has arrived. The buffer stays the caller's. */
    public void feed(ByteBuf bytes) {
        if (ended) return;
        inbox.heard(lane());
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
        inbox.heard(lane());
        try {
            assembler.filled(bytes);
        } catch (SieveException e) {
            fail(e);
        }
    }

    /** Nothing more will come. */
    public void closed() {
        fail(Faults.lost(Lane.describe(lane()) + " was closed"));
    }

    public void fail(SieveException cause) {
        assembler.discard();
        if (!ended) inbox.laneFailed(lane(), cause);
        ended = true;
    }

    private final class Frames implements FrameAssembler.Sink {
        @Override
        public void onHeader(int lane, FrameType type, int length) throws SieveException {
            if (ended) throw Faults.violation("a frame after SWITCH");
            boolean charged = type.flow() == FrameType.Flow.CHARGED;
            if (!charged && type.flow() != FrameType.Flow.SIGNAL && !link.expectsReplies()) {
                // A request that offers nothing, such as a removal, may be done before its turn has come.
                if (type != FrameType.DONE || doneEarly) throw Faults.violation(type + " before any request");
                doneEarly = true;
            }
            channel.countRead(Framing.cost(lane, length));
            link.renewIfDue(channel);
            inbox.onHeader(lane, type, length);
        }

        @Override
        public void onFrame(int lane, FrameType type, ByteBuf frame) throws SieveException {
            if (type.flow() != FrameType.Flow.SIGNAL) {
                if (inbox.add(lane, type, frame)) link.reportHoldUp();
                return;
            }
            byte[] body = ByteBufUtil.getBytes(frame);
            frame.release();
            if (channel.macs == null) {
                link.onSignal(channel, type.read(body, link.welcome().features()));
                ended = type == FrameType.SWITCH;
            } else if (!MessageDigest.isEqual(
                    body, channel.macs.keepAlives().next().mac(0, Unpooled.EMPTY_BUFFER))) {
                throw Faults.forgery(lane, "a wrong MAC");
            }
        }
    }
}
