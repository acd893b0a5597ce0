package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A client's and a server's link, joined in memory by real handshakes, in the middle of a put. */
public final class LinkPair implements AutoCloseable {
    static final Outlet NOWHERE = new Outlet() {
        @Override
        public void write(ByteBuf frame, Runnable done) {
            frame.release();
            done.run();
        }

        @Override
        public void close(boolean linger) {}
    };

    public static final int TIMEOUT_TICKS = 5;

    public final Link client;
    public final Link server;
    private final Map<Integer, Pipe> toServer = new HashMap<>();
    private final Set<Feature> features;
    private Pipe toClient;

    /** Both ends read this clock. */
    public long nowNanos;

    /** One direction of a channel. */
    public static final class Pipe implements Outlet {
        private final ByteBuf early = Unpooled.wrappedBuffer(new byte[4096]).clear();
        private final List<Runnable> held = new ArrayList<>();
        private Inlet inlet;
        private int writes;
        private boolean losing;
        private boolean stalled;

        @Override
        public void write(ByteBuf frame, Runnable done) {
            writes++;
            if (inlet == null) early.writeBytes(frame);
            else if (!losing) inlet.feed(frame);
            frame.release();
            if (stalled) held.add(done);
            else done.run();
        }

        @Override
        public void close(boolean linger) {
            inlet.closed();
        }

        public void loseEverything() {
            losing = true;
        }

        /** From now on, what is written counts as unsent. */
        public void stall() {
            losing = true;
            stalled = true;
        }

        public int writes() {
            return writes;
        }

        public int stalledWrites() {
            return held.size();
        }

        private void feed(Handshake handshake) throws SieveException {
            while (handshake.wantedBytes() > 0 && early.readableBytes() >= handshake.wantedBytes()) {
                handshake.receive(ByteBufUtil.getBytes(early.readSlice(handshake.wantedBytes())));
            }
        }
    }

    public LinkPair(int secureChannels, int plainChannels) throws SieveException {
        this(secureChannels, plainChannels, 0);
    }

    public LinkPair(int secureChannels, int plainChannels, long spareBytes) throws SieveException {
        this(secureChannels, plainChannels, spareBytes, Samples.FEATURES);
    }

    /** Returns a pair whose plain channels carry views. */
    public static LinkPair inspected(int plainChannels) throws SieveException {
        return new LinkPair(1, plainChannels, 0, EnumSet.allOf(Feature.class));
    }

    private LinkPair(int secureChannels, int plainChannels, long spareBytes, Set<Feature> features)
            throws SieveException {
        this.features = features;
        Handshake[] first = join(
                Lane.CONTROL,
                up -> Handshake.open(up, settings(Role.CLIENT, features, spareBytes, () -> nowNanos), Attempt.first()),
                null);
        client = first[0].link();
        server = first[1].link();
        for (int lane = 1; lane < Lane.COUNT; lane++) {
            int joining = lane;
            if (lane % Protocol.MAX_CHANNELS >= (Lane.isSecure(lane) ? secureChannels : plainChannels)) continue;
            join(lane, up -> Handshake.extend(up, client, joining), server);
        }
        server.openWindow();
        client.send(new Request.Put("", false, false));
        server.poll();
    }

    public static Link.Settings settings(Role role, long spareBytes) {
        return settings(role, Samples.FEATURES, spareBytes, () -> 0);
    }

    private static Link.Settings settings(Role role, Set<Feature> features, long spareBytes, LongSupplier clock) {
        return new Link.Settings(
                role, features, new WindowBudget(spareBytes), Duration.ofSeconds(TIMEOUT_TICKS), true, null, clock);
    }

    private Handshake[] join(int lane, Function<Outlet, Handshake> start, Link session) throws SieveException {
        Pipe up = new Pipe();
        Pipe down = new Pipe();
        Handshake accepting = Handshake.accept(
                down, Lane.isSecure(lane), settings(Role.SERVER, features, 0, () -> nowNanos), id -> session);
        Handshake dialling = start.apply(up);
        up.feed(accepting);
        down.feed(dialling);
        up.feed(accepting);
        up.inlet = accepting.join();
        down.feed(dialling);
        down.inlet = dialling.join();
        down.inlet.feed(down.early);
        toServer.put(lane, up);
        if (lane == Lane.CONTROL) toClient = down;
        return new Handshake[] {dialling, accepting};
    }

    public Pipe toClient() {
        return toClient;
    }

    public Pipe toServer(int lane) {
        return toServer.get(lane);
    }

    /** Puts a message on a channel behind the client's back, and so past its checks. */
    public void inject(int lane, Message message) {
        toServer(lane).write(Framing.encode(message, Samples.FEATURES), () -> {});
    }

    /** Gives the client credit that the server does not know of. */
    public void grantUnseen(int bytes) {
        toClient.write(Framing.encode(new Signal.Credit(bytes), Samples.FEATURES), () -> {});
    }

    /** Sends a block whose frames hold these payloads, by lane. */
    public void sendBlock(List<Block.Step> steps, Map<Integer, ByteBuf> payloads, boolean commit)
            throws SieveException {
        BitSet lanes = new BitSet();
        payloads.keySet().forEach(lanes::set);
        try {
            OutgoingMessage block = client.startBlock(lanes);
            new TreeMap<>(payloads)
                    .forEach((lane, bytes) -> block.addFrame(
                            lane,
                            OutgoingMessage.newPayload(lane, bytes.readableBytes())
                                    .writeBytes(bytes)));
            block.finishBlock(steps, commit);
            client.send(block);
        } finally {
            payloads.values().forEach(ByteBuf::release);
        }
    }

    @Override
    public void close() {
        client.close(null);
        server.close(null);
    }
}
