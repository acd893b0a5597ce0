package dev.sieve.monitor.internal;

import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.PlainJoin;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One TCP connection in a capture. Its segments wait until its first bytes show whether it is a plain channel. */
final class CapturedConnection {
    /** A connection that has brought this much without its first bytes began before the capture did. */
    private static final int MAX_UNKNOWN_BYTES = 16 << 20;

    private final Monitor monitor;
    private final Opening opening = new Opening();
    private final List<Direction> directions;
    private @Nullable Direction client;
    private boolean foreign;

    CapturedConnection(Monitor monitor) {
        this.monitor = monitor;
        directions = List.of(new Direction(), new Direction());
    }

    /** Says whether a segment opens a later connection between the same two ports. */
    boolean isReplacedBy(Segment segment, int side) {
        return segment.isSyn()
                && !segment.isAck()
                && directions.get(side).stream.startsElsewhereThan(segment.sequence() + 1);
    }

    /** Takes a segment from one side, 0 or 1. */
    void add(Segment segment, int side) throws IOException {
        Direction own = directions.get(side);
        Direction other = directions.get(1 - side);
        int sequence = segment.sequence() + (segment.isSyn() ? 1 : 0);
        if (segment.isSyn()) own.stream.startAt(sequence);
        if (foreign || segment.isReset()) return;
        ByteBuffer data = segment.data();
        int from = data.arrayOffset();
        int to = from + data.limit();
        if (segment.isFin()) own.stream.endAt(sequence + data.limit());
        if (!opening.isPlain() && Opening.is(data.array(), from, to)) {
            // This stands in for a SYN that was missed.
            own.stream.startAt(sequence);
            if (segment.isAck()) other.stream.startAt(segment.acknowledged());
            setClient(own);
        } else if (segment.isSyn()) {
            setClient(segment.isAck() ? other : own);
        }
        if (to > from) own.stream.add(sequence, data.array(), from, to);
        if (opening.isPlain()) (own.equals(client) ? other : own).start(PlainJoin.ANSWER_BYTES);
        else if (opening.isForeign() || waitingBytes() > MAX_UNKNOWN_BYTES) ignore();
    }

    private void setClient(Direction direction) throws IOException {
        if (client != null) return;
        client = direction;
        direction.start(Handshake.PLAIN_JOIN_BYTES);
    }

    boolean isPlain() {
        return opening.isPlain();
    }

    boolean holdsMemory() {
        return waitingBytes() > 0
                || directions.stream().anyMatch(each -> each.cutter != null && each.cutter.hasFrameInHand());
    }

    long waitingBytes() {
        return directions.get(0).stream.waitingBytes()
                + directions.get(1).stream.waitingBytes();
    }

    /** Stops waiting for the segments that are missing. */
    void skipGaps() throws IOException {
        if (!opening.isPlain()) ignore();
        for (Direction direction : directions) direction.stream.skipGaps();
    }

    /** Hands on all that it holds, and takes no more. */
    void finish() throws IOException {
        for (Direction direction : opening.isPlain() ? directions : List.<Direction>of()) {
            direction.stream.finish();
            if (direction.cutter != null) direction.cutter.end();
        }
        ignore();
    }

    private void ignore() {
        foreign = true;
        for (Direction direction : directions) direction.stream.clear();
    }

    private final class Direction implements TcpStream.Reader, FrameCutter.Sink {
        final TcpStream stream = new TcpStream(monitor.waitingBytes);

        @Nullable
        FrameCutter cutter;

        void start(int greetingBytes) throws IOException {
            if (cutter != null) return;
            cutter = new FrameCutter(greetingBytes, monitor.waitingBytes, this);
            stream.readBy(this);
        }

        @Override
        public void feed(byte[] bytes, int from, int to) throws IOException {
            opening.feed(bytes, from, to);
            if (cutter != null && !opening.isForeign()) cutter.feed(bytes, from, to);
        }

        @Override
        public void skip(long bytes) throws IOException {
            if (cutter != null) cutter.skip(bytes);
        }

        @Override
        public void onFrame(ByteBuf frame, int intactBytes) {
            ByteBuf payload = FrameCutter.payloadOf(frame);
            // A gap in the MAC alone counts too, as the sign of a capture that has dropped packets.
            int intact = intactBytes == frame.capacity()
                    ? intactBytes
                    : Math.min(payload.capacity(), intactBytes - Integer.BYTES);
            monitor.session(opening.session(), false).onFrame(opening.channel(), payload, intact);
        }

        @Override
        public void onLoss() {
            monitor.session(opening.session(), false).onLoss();
        }
    }
}
