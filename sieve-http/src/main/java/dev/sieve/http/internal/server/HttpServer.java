package dev.sieve.http.internal.server;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.transport.Acceptor;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Tls;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Credentials;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves a {@link Site}. Beyond loopback it requires TLS, unless the site is public. */
public final class HttpServer implements AutoCloseable {
    private final InetSocketAddress listen;
    private final Site site;
    private final Limits limits;
    private final Consumer<String> log;
    private final ConnectionLimit connections;
    private final ReplyLimit replies;

    /** Holds the connections that are over the limit, for as long as it takes to tell them so. */
    private final ConnectionLimit overflow = new ConnectionLimit(Limits.OVERFLOW_CONNECTIONS);

    private final @Nullable Tls tls;
    private final EventLoopGroup loops;
    private final Channel socket;

    /** A connection has one task at a time, so their limit bounds the threads, and none queues behind a slow one. */
    private final ExecutorService workers = Executors.newCachedThreadPool(new DefaultThreadFactory("sieve-read", true));

    /**
     * Starts to listen.
     *
     * @param keys null for plain HTTP
     * @param log hears of each request that failed, in text that may need escaping
     */
    public HttpServer(
            InetSocketAddress listen, @Nullable Credentials keys, Site site, Limits limits, Consumer<String> log)
            throws SieveException {
        this.listen = listen;
        if (keys == null && !site.isPublic() && !listen.getAddress().isLoopbackAddress()) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "others can reach " + Addresses.format(listen) + ", so it needs TLS; " + Remedy.GIVE_KEYS
                            + ", or listen on 127.0.0.1");
        }
        this.site = site;
        this.limits = limits;
        this.log = log;
        connections = new ConnectionLimit(limits.connections());
        replies = new ReplyLimit(limits.replies());
        Transport transport = Transport.best();
        tls = keys == null ? null : Tls.forHttps(keys, transport);
        loops = transport.newGroup("sieve-http");
        ServerBootstrap server = transport
                .server(loops)
                .childOption(ChannelOption.ALLOCATOR, Buffers.POOL)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        admit(channel);
                    }
                });
        try {
            socket = Acceptor.bind(server, listen, log);
        } catch (SieveException e) {
            close();
            throw e;
        }
    }

    public InetSocketAddress address() {
        return new InetSocketAddress(listen.getAddress(), port());
    }

    public int port() {
        return ((InetSocketAddress) socket.localAddress()).getPort();
    }

    /** Returns its URL, with no slash at the end. Under TLS the host keeps the name that a certificate may have. */
    public String url() {
        if (tls != null) return "https://" + Addresses.format(listen.getHostString(), port());
        return "http://" + Addresses.format(address());
    }

    /** Waits until another thread has closed the server. */
    public void awaitClose() throws InterruptedException {
        socket.closeFuture().await();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        workers.shutdown();
        if (tls != null) tls.close();
    }

    private void admit(Channel channel) {
        boolean admitted = connections.take();
        if (!admitted && !overflow.take()) {
            var unused = channel.close();
            return;
        }
        if (tls != null) channel.pipeline().addLast(tls.serverHandler());
        HttpDecoderConfig sizes = new HttpDecoderConfig()
                .setMaxInitialLineLength(Limits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES)
                .setHeadersFactory(new CountedHeaders());
        Function<HttpRequest, Exchange> exchanges = head -> new Exchange(head, site, tls == null, log);
        HttpConnection connection = admitted
                ? new HttpConnection(channel, limits, workers, exchanges, connections, replies)
                : new HttpConnection(
                        channel, limits, workers, exchanges.andThen(Exchange::refuseAsBusy), overflow, replies);
        channel.pipeline().addLast(new HttpRequestDecoder(sizes), new HttpResponseEncoder(), connection);
    }
}
