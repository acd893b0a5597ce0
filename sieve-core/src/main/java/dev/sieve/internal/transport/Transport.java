package dev.sieve.internal.transport;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.os.Libc;
import dev.sieve.internal.os.Platform;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.FrameMac;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Which libraries move the bytes. Every choice speaks the same protocol. Nothing is loaded until it is asked for.
 *
 * @param nativeAllowed false for NIO and the JDK alone
 * @param fastAes false to behave as on a CPU without AES instructions
 * @param tlsAdjustment lets a benchmark change the TLS settings; no command or public method can
 */
public record Transport(boolean nativeAllowed, boolean fastAes, UnaryOperator<SslContextBuilder> tlsAdjustment) {
    private static final int MAX_THREADS = 8;
    private static final int SYSTEM_UNSENT_BYTES = 256 * 1024;

    /** The fastest that this machine has. */
    public static Transport best() {
        return new Transport(Platform.nativeAllowed(), Platform.hasFastAes(), UnaryOperator.identity());
    }

    /** Says which parts are in use, loading them to find out. */
    public List<String> describe() {
        String mac = fastAes ? "GMAC" : "ChaCha20-Poly1305";
        return List.of(
                "sockets: " + (epoll() ? "epoll" : "NIO"),
                "TLS: " + (tlsProvider() == SslProvider.JDK ? "JDK" : OpenSsl.versionString()),
                "plain frames: " + mac + (nativeAllowed && FrameMac.loadNative() ? ", native (OpenSSL)" : ", JDK"),
                "tag search: word at a time" + (nativeAllowed && Libc.load() ? ", and the C library" : ""));
    }

    /** Loads what a connection will need, so that a thread with nothing else to do can spare another the wait. */
    public void preload() {
        Buffers.direct(1).release();
        epoll();
        Tls.preload(this);
    }

    /** Starts loading what plain channels are quicker with, and returns at once. */
    public void preloadForClear() {
        if (!nativeAllowed) return;
        Workers.once("sieve-preload", () -> {
            Libc.load();
            FrameMac.loadNative();
        });
    }

    public EventLoopGroup newGroup(String name) {
        return new MultiThreadIoEventLoopGroup(
                Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()),
                new DefaultThreadFactory(name, true),
                epoll() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    public Bootstrap client(EventLoopGroup group) {
        ChannelFactory<Channel> sockets = epoll() ? EpollSocketChannel::new : NioSocketChannel::new;
        return new Bootstrap().group(group).channelFactory(sockets);
    }

    public ServerBootstrap server(EventLoopGroup group) {
        ChannelFactory<ServerChannel> sockets = epoll() ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
        return new ServerBootstrap().group(group).channelFactory(sockets);
    }

    /**
     * Leaves what a channel cannot send yet in our own buffers, where it shows that the channel is busy, and not in the
     * system's. The first channel of each kind is left alone, because this costs system calls on a fast link.
     */
    static void keepUnsentShort(Channel channel) {
        if (channel.isOpen() && channel instanceof EpollSocketChannel socket)
            socket.config().setTcpNotSentLowAt(SYSTEM_UNSENT_BYTES);
    }

    SslProvider tlsProvider() {
        // Connection frees each engine, and the owner of a context frees that, so no finalizer is needed.
        return nativeAllowed && OpenSsl.isAvailable() ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK;
    }

    private boolean epoll() {
        return nativeAllowed && Epoll.isAvailable();
    }
}
