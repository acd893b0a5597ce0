package dev.sieve.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.EOFException;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * One socket. It feeds a {@link Handshake} first, and a link once it has joined one. Futures complete on its event
 * loop, and all but the {@link Outlet} methods are to be called there.
 */
public final class Connection extends ChannelInboundHandlerAdapter implements Outlet {
    /** No greeting is longer, and nobody who has not joined gets more of our memory. */
    private static final int MAX_GREETING_BYTES = 4096;

    /** Closing with unread data resets the connection, and the peer might lose our last words. */
    private static final int LINGER_SECONDS = 3;

    private final Channel channel;
    private final ByteBuf greeting =
            Unpooled.wrappedBuffer(new byte[MAX_GREETING_BYTES]).clear();
    private final CompletableFuture<Handshake> greeted = new CompletableFuture<>();
    private @Nullable Handshake handshake;
    private @Nullable Throwable failure;
    private volatile @Nullable Inlet inlet;
    private @Nullable ByteBuf gap;

    /** Takes over a channel's pipeline. A TLS handler may be put in front later. */
    public Connection(Channel channel) {
        this.channel = channel;
        channel.config().setAllocator(Buffers.POOL);
        channel.config().setRecvByteBufAllocator(new ReadAllocator(this::nextBuffer));
        channel.config().setOption(ChannelOption.TCP_NODELAY, true);
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        channel.pipeline().addLast(this);
    }

    public InetSocketAddress remoteAddress() {
        return (InetSocketAddress) channel.remoteAddress();
    }

    public Channel channel() {
        return channel;
    }

    /** Feeds a handshake until it wants no more. Call this before the first byte is read. */
    public CompletableFuture<Handshake> greet(Handshake started) {
        handshake = started;
        return greeted;
    }

    /** Returns the certificates that the peer showed in the TLS handshake, its own first. */
    public List<X509Certificate> peerChain() throws SSLPeerUnverifiedException {
        SSLEngine engine = channel.pipeline().get(SslHandler.class).engine();
        List<X509Certificate> chain = new ArrayList<>();
        for (java.security.cert.Certificate each : engine.getSession().getPeerCertificates()) {
            chain.add((X509Certificate) each);
        }
        return chain;
    }

    /** Joins the session of the finished handshake. A session's first channel also keeps its time. */
    public void join() throws SieveException {
        Handshake finished = requireNonNull(handshake);
        Link link = link();
        Inlet joined = finished.join();
        inlet = joined;
        if (finished.isFirst()) keepTime(link);
        if (joined.lane() % Protocol.MAX_CHANNELS > 0) Transport.keepUnsentShort(channel);
        joined.feed(greeting);
        if (failure != null) joined.closed();
    }

    /** The ticks outlive this connection, whose lane may move to another. */
    private void keepTime(Link link) {
        if (channel.eventLoop().isShuttingDown()) return;
        Future<?> unused = channel.eventLoop()
                .schedule(
                        () -> {
                            link.tick();
                            if (link.isAlive()) keepTime(link);
                        },
                        1,
                        TimeUnit.SECONDS);
    }

    public boolean hasJoined() {
        return inlet != null;
    }

    /** Returns the session that the finished handshake opens or names. */
    public Link link() {
        return requireNonNull(handshake).link();
    }

    /** Fails the greeting unless it is over in time. */
    public void limitGreeting(Duration limit) {
        Future<?> deadline = channel.eventLoop()
                .schedule(
                        () -> {
                            if (inlet == null) fail(new TimeoutException("no answer in " + limit.toSeconds() + " s"));
                        },
                        limit.toNanos(),
                        TimeUnit.NANOSECONDS);
        onClose(() -> deadline.cancel(false));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It is the close future itself.
    public void onClose(Runnable action) {
        channel.closeFuture().addListener(closed -> action.run());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, which the link hears of.
    public void write(ByteBuf frame, Runnable done) {
        try {
            // Even the event loop's own writes go through its queue, or they would overtake those of other threads.
            channel.eventLoop()
                    .execute(() ->
                            channel.writeAndFlush(frame, channel.newPromise().addListener(written -> done.run())));
        } catch (RejectedExecutionException shutDown) {
            frame.release();
            done.run();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a close.
    public void close(boolean linger) {
        if (!channel.isOpen()) return;
        if (linger) channel.eventLoop().schedule(() -> close(false), LINGER_SECONDS, TimeUnit.SECONDS);
        else channel.close();
    }

    /** A plain channel reads straight into the frame that is arriving. */
    private ByteBuf nextBuffer() {
        if (inlet == null) return Buffers.direct(MAX_GREETING_BYTES);
        if (Lane.isSecure(inlet.lane())) return Buffers.direct(ReadAllocator.TLS_BYTES);
        gap = inlet.gap();
        return gap != null ? gap : Buffers.direct(ReadAllocator.BETWEEN_FRAMES_BYTES);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only that very buffer lies inside the frame.
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            if (inlet == null) feedHandshake(bytes);
            if (inlet != null && bytes == gap) inlet.filled(bytes.readableBytes());
            else if (inlet != null) inlet.feed(bytes);
        } finally {
            gap = null;
            bytes.release();
        }
    }

    /** Takes a little at a time, since what follows a greeting may be long and belongs to the link. */
    private void feedHandshake(ByteBuf bytes) {
        while (inlet == null && bytes.isReadable() && failure == null) {
            greeting.discardReadBytes();
            if (!greeting.isWritable()) fail(Faults.violation("a greeting is too long"));
            greeting.writeBytes(bytes, Math.min(greeting.writableBytes(), bytes.readableBytes()));
            deliver();
        }
    }

    private void deliver() {
        Handshake reader = requireNonNull(handshake);
        try {
            while (!greeted.isDone() && greeting.readableBytes() >= reader.wantedBytes()) {
                if (reader.wantedBytes() == 0) greeted.complete(reader);
                else reader.receive(ByteBufUtil.getBytes(greeting.readSlice(reader.wantedBytes())));
            }
        } catch (SieveException refusal) {
            greeted.completeExceptionally(refusal);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (inlet != null) inlet.closed();
        else fail(new EOFException("the connection was closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        Throwable cause = thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (inlet != null) inlet.fail(TlsFailures.inSession(inlet.lane(), cause));
        fail(cause);
    }

    private void fail(Throwable cause) {
        if (failure == null) failure = cause;
        greeted.completeExceptionally(cause);
        close(false);
    }
}
