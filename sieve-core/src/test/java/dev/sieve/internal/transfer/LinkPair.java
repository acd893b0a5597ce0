package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Framing;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.MacSuite;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.SessionSecret;
import dev.sieve.internal.protocol.SessionSecret.Role;
import dev.sieve.internal.protocol.WindowBudget;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** A client's and a server's link, joined in memory, in the middle of a put. */
final class LinkPair implements ChannelSupply, AutoCloseable {
    static final int TIMEOUT_TICKS = 5;

    final Link client = new Link(Role.CLIENT, new WindowBudget(0), Duration.ofSeconds(TIMEOUT_TICKS));
    final Link server = new Link(Role.SERVER, new WindowBudget(0), Duration.ofSeconds(TIMEOUT_TICKS));
    private final Map<Integer, Pipe> toServer = new HashMap<>();
    private final int secureChannels;
    private final int plainChannels;

    /** One direction of a channel. */
    static final class Pipe implements Outlet {
        private Inlet inlet;
        private boolean losing;

        @Override
        public synchronized void write(ByteBuf frame, Runnable done) {
            if (!losing) inlet.feed(frame);
            frame.release();
            done.run();
        }

        @Override
        public synchronized void close(boolean linger) {
            inlet.closed();
        }

        synchronized void loseEverything() {
            losing = true;
        }
    }

    LinkPair(int secureChannels, int plainChannels) throws SieveException {
        this.secureChannels = secureChannels;
        this.plainChannels = plainChannels;
        for (int i = 0; i < secureChannels; i++) join(Lane.of(true, i));
        for (int i = 0; i < plainChannels; i++) join(Lane.of(false, i));
        server.openWindow();
        client.send(new Request.Put("", false, false));
        server.receive();
    }

    private void join(int lane) {
        SessionSecret secret = SessionSecret.generate();
        Function<Role, Link.Macs> macs =
                role -> Lane.isSecure(lane) ? null : Link.Macs.of(role, secret, new byte[1], MacSuite.GMAC, true);
        Pipe up = new Pipe();
        Pipe down = new Pipe();
        down.inlet = client.attach(lane, up, macs.apply(Role.CLIENT));
        up.inlet = server.attach(lane, down, macs.apply(Role.SERVER));
        toServer.put(lane, up);
    }

    Pipe toServer(int lane) {
        return toServer.get(lane);
    }

    /** Puts a message on a channel behind the client's back, and so past its checks. */
    void inject(int lane, Message message) {
        toServer(lane).write(Framing.encode(message), () -> {});
    }

    /** Runs one side on a thread of its own, which ends at the latest when this pair is closed. */
    static <T> Future<T> start(Callable<T> side) {
        FutureTask<T> task = new FutureTask<>(side);
        new Thread(task).start();
        return task;
    }

    @Override
    public int secureChannels() {
        return secureChannels;
    }

    @Override
    public int plainChannels() {
        return plainChannels;
    }

    @Override
    public void close() {
        client.close(null);
        server.close(null);
    }
}
