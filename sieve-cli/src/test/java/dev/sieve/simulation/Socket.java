package dev.sieve.simulation;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.server.SimulatedServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One end of a simulated connection. Like the real one, it feeds a handshake first and a link afterwards. */
public final class Socket implements Outlet {
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A frame on its way. Without a frame it is the end of the stream. */
    private record Packet(ByteBuf frame, Runnable done) {}

    public final boolean secure;
    public final SimulatedProcess process;
    private final World world = World.current();
    private final Deque<Packet> outgoing = new ArrayDeque<>();
    private final ByteBuf greeting = Unpooled.wrappedBuffer(new byte[4096]).clear();
    private final CompletableFuture<Handshake> greeted = new CompletableFuture<>();
    private Socket peer;
    private Handshake handshake;
    private Inlet inlet;
    private boolean closed;
    private long stalledUntilNanos;

    private Socket(SimulatedProcess process, boolean secure) {
        this.process = process;
        this.secure = secure;
        process.onDeath(this::onDeath);
    }

    /** Returns the client's end of a new connection, and gives the other to the server. */
    static Socket connect(SimulatedProcess client, SimulatedServer server, boolean secure) {
        Socket near = new Socket(client, secure);
        Socket far = new Socket(server.process, secure);
        near.peer = far;
        far.peer = near;
        near.world.as(server.process, () -> server.accept(far, client.name));
        return near;
    }

    /** Feeds a handshake until it wants no more, and fails unless the socket has joined in time. */
    public CompletableFuture<Handshake> greet(Handshake started, Duration limit) {
        handshake = started;
        world.after(limit.toNanos(), () -> {
            if (inlet != null) return;
            greeted.completeExceptionally(new TimeoutException("no answer in " + limit.toSeconds() + " s"));
            close(false);
        });
        return greeted;
    }

    public void join() throws SieveException {
        inlet = handshake.join();
        if (handshake.isFirst()) keepTime(handshake.link());
        inlet.feed(greeting);
        if (closed) inlet.closed();
    }

    private void keepTime(Link link) {
        world.after(TimeUnit.SECONDS.toNanos(1), () -> {
            link.tick();
            if (link.isAlive()) keepTime(link);
        });
    }

    @Override
    public void write(ByteBuf frame, Runnable done) {
        if (closed) {
            frame.release();
            world.after(0, done);
            return;
        }
        if (!secure) world.wiretap.inspect(frame, inlet != null);
        send(new Packet(frame, done));
    }

    private void send(Packet packet) {
        outgoing.add(packet);
        world.after(world.faults.latencyNanos(), this::deliver);
    }

    /** Each packet has a timer, and whichever runs out first delivers the oldest, so their order never changes. */
    private void deliver() {
        if (!outgoing.isEmpty()) world.faults.onDelivery(this);
        if (outgoing.isEmpty()) return;
        if (stalledUntilNanos > world.nanoTime()) {
            world.after(stalledUntilNanos - world.nanoTime(), this::deliver);
            return;
        }
        Packet packet = outgoing.remove();
        if (packet.frame == null) {
            peer.shut();
            return;
        }
        world.trace(process.name, secure ? "sends inside TLS" : "sends clear", packet.frame.readableBytes());
        // The path may alter what is plain, but not the bytes that the writer still holds.
        ByteBuf onPath = secure ? packet.frame : Unpooled.wrappedBuffer(ByteBufUtil.getBytes(packet.frame));
        if (secure || world.faults.passes(onPath)) world.as(peer.process, () -> peer.receive(onPath));
        packet.frame.release();
        packet.done.run();
    }

    private void receive(ByteBuf frame) {
        if (closed) return;
        if (inlet != null) {
            feedLink(frame.readSlice(world.random().nextInt(frame.readableBytes())));
            feedLink(frame);
            return;
        }
        greeting.writeBytes(frame, Math.min(frame.readableBytes(), greeting.writableBytes()));
        try {
            while (!greeted.isDone() && greeting.readableBytes() >= handshake.wantedBytes()) {
                if (handshake.wantedBytes() == 0) greeted.complete(handshake);
                else handshake.receive(ByteBufUtil.getBytes(greeting.readSlice(handshake.wantedBytes())));
            }
        } catch (SieveException | IllegalStateException refusal) {
            // The latter comes from a session that has just been closed.
            greeted.completeExceptionally(refusal);
        }
    }

    private void feedLink(ByteBuf bytes) {
        try {
            inlet.feed(bytes);
        } catch (IllegalStateException keysGone) {
            // A keep-alive may reach a session that has closed. The real connection then ends too.
            if (handshake.link().isAlive()) throw keysGone;
            inlet.closed();
            shut();
        }
    }

    @Override
    public void close(boolean linger) {
        if (closed) return;
        if (linger) world.after(LINGER_NANOS, this::shut);
        else shut();
    }

    /** What was written is still delivered, and the peer then finds the end of the stream. */
    private void shut() {
        if (closed) return;
        closed = true;
        if (!process.hasLostPower()) send(new Packet(null, null));
        world.as(
                process,
                () -> world.after(0, () -> {
                    if (inlet != null) inlet.closed();
                    else greeted.completeExceptionally(new EOFException("the connection was closed"));
                }));
    }

    private void onDeath() {
        if (process.hasLostPower() || world.random().nextBoolean()) dropUnsent();
        shut();
    }

    private void dropUnsent() {
        outgoing.removeIf(packet -> {
            if (packet.frame == null) return false;
            packet.frame.release();
            world.after(0, packet.done);
            return true;
        });
    }

    /** Breaks the connection. Each end hears of it in its own time. */
    void cut() {
        dropUnsent();
        shut();
        peer.dropUnsent();
    }

    /** Holds back what this end writes, while the other direction goes on. */
    void stall(long nanos) {
        stalledUntilNanos = world.nanoTime() + nanos;
    }
}
