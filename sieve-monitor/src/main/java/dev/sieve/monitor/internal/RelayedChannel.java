package dev.sieve.monitor.internal;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.PlainJoin;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One connection through a monitor's relay. TLS passes untouched. A plain channel counts as part of a session only once
 * the server has accepted its proof, so a stranger who knows the session's id cannot disturb the view.
 */
final class RelayedChannel implements Relay.Tap {
    /** A sender's window holds fewer frames than this, however short they are. */
    private static final int MAX_HELD_FRAMES = 65_536;

    private static final int WRITE_BYTES = 128 * 1024;

    private record Held(ByteBuf frame, long block) {}

    private final Monitor monitor;
    private final boolean blocking;
    private final Runnable cut;
    private final Opening opening = new Opening();
    private final Direction up;
    private final Direction down;
    private volatile boolean foreign;
    private volatile @Nullable WatchedSession session;

    RelayedChannel(Monitor monitor, boolean blocking, OutputStream toServer, OutputStream toClient, Runnable cut) {
        this.monitor = monitor;
        this.blocking = blocking;
        this.cut = cut;
        up = new Direction(toServer, Handshake.PLAIN_JOIN_BYTES);
        down = new Direction(toClient, PlainJoin.ANSWER_BYTES);
    }

    @Override
    public void pass(boolean toServer, byte[] bytes, int length) throws IOException {
        Direction direction = toServer ? up : down;
        int greeting = foreign ? length : Math.min(length, direction.cutter.greetingLeft());
        if (!foreign && greeting > 0) greet(direction, bytes, greeting);
        if (foreign) {
            direction.out.write(bytes, 0, length);
            return;
        }
        if (greeting > 0) direction.out.write(bytes, 0, greeting);
        if (greeting == length) return;
        WatchedSession joined = session;
        if (joined == null) throw new IOException("a frame before the server's proof");
        // The frame is read first, so that a document is reported before its sender hears that it has arrived.
        if (!joined.isOver()) direction.cutter.feed(bytes, greeting, length);
        if (!blocking) direction.out.write(bytes, greeting, length - greeting);
    }

    private synchronized void greet(Direction direction, byte[] bytes, int length) throws IOException {
        if (direction.equals(up)) opening.feed(bytes, 0, length);
        foreign = opening.isForeign();
        direction.cutter.feed(bytes, 0, length);
        if (session != null || !opening.isPlain() || down.cutter.greetingLeft() > 0) return;
        WatchedSession joined = monitor.session(opening.session(), blocking);
        synchronized (joined) {
            if (blocking && joined.isOver()) throw new IOException("its session has been cut");
            joined.channels.add(this);
            session = joined;
        }
    }

    @Override
    public void onQuiet() {
        WatchedSession joined = session;
        if (joined == null) return;
        joined.onQuiet();
        passCleared(joined);
    }

    private static void passCleared(WatchedSession session) {
        synchronized (session) {
            for (RelayedChannel channel : session.channels) {
                try {
                    channel.up.passCleared(session);
                    channel.down.passCleared(session);
                } catch (IOException broken) {
                    channel.cut();
                }
            }
        }
    }

    void cut() {
        cut.run();
    }

    @Override
    public void close() {
        up.cutter.close();
        down.cutter.close();
        WatchedSession joined = session;
        if (joined == null) return;
        boolean last;
        synchronized (joined) {
            joined.channels.remove(this);
            last = joined.channels.isEmpty();
            up.dropHeld();
            down.dropHeld();
        }
        if (last) monitor.end(joined);
    }

    /** The frames that go one way. The session guards those that are held. */
    private final class Direction implements FrameCutter.Sink {
        final OutputStream out;
        final FrameCutter cutter;
        private final Queue<Held> held = new ArrayDeque<>();

        Direction(OutputStream out, int greetingBytes) {
            this.out = out;
            cutter = new FrameCutter(greetingBytes, monitor.waitingBytes, this);
        }

        @Override
        public void onFrame(ByteBuf frame, int intactBytes) throws IOException {
            WatchedSession joined = requireNonNull(session);
            synchronized (joined) {
                long block = joined.onFrame(opening.channel(), FrameCutter.payloadOf(frame), intactBytes);
                if (blocking) {
                    held.add(new Held(frame.retain(), block));
                    if (held.size() > MAX_HELD_FRAMES) joined.stop("too many of its frames wait");
                    RelayedChannel.passCleared(joined);
                }
                joined.awaitRoom(block);
            }
        }

        @Override
        public void onLoss() {
            requireNonNull(session).stop("it cannot be read: a frame has an impossible length");
        }

        void passCleared(WatchedSession joined) throws IOException {
            while (!held.isEmpty() && joined.hasCleared(held.element().block())) {
                ByteBuf frame = held.remove().frame();
                try {
                    byte[] slice = new byte[Math.min(WRITE_BYTES, frame.capacity())];
                    for (int at = 0; at < frame.capacity(); at += slice.length) {
                        int length = Math.min(slice.length, frame.capacity() - at);
                        frame.getBytes(at, slice, 0, length);
                        out.write(slice, 0, length);
                    }
                } finally {
                    frame.release();
                }
            }
        }

        void dropHeld() {
            while (!held.isEmpty()) held.remove().frame().release();
        }
    }
}
