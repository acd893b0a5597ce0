package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Connection;
import dev.sieve.internal.transport.Tls;
import dev.sieve.internal.transport.TlsFailures;
import dev.sieve.keys.Credentials;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Opens sockets to one server. It holds the threads and the TLS context, which outlive a session. */
final class SocketDialer implements Dialer {
    private static final Duration CLOSE_WAIT = Duration.ofMillis(500);

    private final String host;
    private final int port;
    private final ClientOptions options;
    private final EventLoopGroup group;
    private final Tls tls;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();

    SocketDialer(String host, int port, Credentials credentials, ClientOptions options) throws SieveException {
        this.host = host;
        this.port = port;
        this.options = options;
        if (options.wantsClear()) options.transport().preloadForClear();
        tls = Tls.forClient(credentials, options.transport());
        group = options.transport().newGroup("sieve-client");
    }

    @Override
    public Route open(Link.Settings settings, Attempt attempt) throws SieveException {
        Connection first;
        try {
            first = Workers.await(dial(
                    resolve(host, port), true, options.timeout(), outlet -> Handshake.open(outlet, settings, attempt)));
        } catch (IOException e) {
            throw TlsFailures.atClient(host, options.server(), e);
        }
        try {
            InetSocketAddress advertised = first.link().advertised();
            return new SocketRoute(
                    first.link(),
                    advertised == null
                            ? List.of(first.remoteAddress())
                            : resolve(advertised.getHostString(), advertised.getPort()));
        } catch (SieveException | RuntimeException e) {
            first.link().close(null);
            throw e;
        }
    }

    private final class SocketRoute implements Route {
        private final Link link;
        private final List<InetSocketAddress> addresses;

        SocketRoute(Link link, List<InetSocketAddress> addresses) {
            this.link = link;
            this.addresses = addresses;
        }

        @Override
        public Link link() {
            return link;
        }

        @Override
        public CompletableFuture<?> join(int lane, Duration limit) {
            return dial(addresses, Lane.isSecure(lane), limit, outlet -> Handshake.extend(outlet, link, lane));
        }

        @Override
        public void checkDispensable(IOException failure) throws SieveException {
            throw TlsFailures.atClient(host, options.server(), failure);
        }
    }

    private static List<InetSocketAddress> resolve(String host, int port) throws SieveException {
        try {
            List<InetSocketAddress> addresses = new ArrayList<>();
            for (InetAddress address : InetAddress.getAllByName(host))
                addresses.add(new InetSocketAddress(address, port));
            return addresses;
        } catch (UnknownHostException e) {
            throw new SieveException(
                    SieveException.Kind.CONNECTION, "cannot find the host " + host + "; check its name", e);
        }
    }

    /** Connects to the first address that answers, and joins a session. A connection whose handshake fails is closed. */
    private CompletableFuture<Connection> dial(
            List<InetSocketAddress> addresses, boolean secure, Duration limit, Function<Outlet, Handshake> greeting) {
        CompletableFuture<Connection> result = new CompletableFuture<>();
        AtomicReference<Connection> made = new AtomicReference<>();
        options.transport()
                .client(group)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int)
                        Math.min(Integer.MAX_VALUE, limit.toMillis() / addresses.size()))
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        made.set(new Connection(channel));
                    }
                })
                .disableResolver()
                .connect(addresses.get(0))
                .addListener(connected -> {
                    if (connected.isSuccess()) {
                        forward(greet(requireNonNull(made.get()), secure, limit, greeting), result);
                    } else if (addresses.size() > 1) {
                        forward(dial(addresses.subList(1, addresses.size()), secure, limit, greeting), result);
                    } else {
                        result.completeExceptionally(unreachable(addresses.get(0), connected.cause()));
                    }
                });
        return result;
    }

    private CompletableFuture<Connection> greet(
            Connection connection, boolean secure, Duration limit, Function<Outlet, Handshake> greeting) {
        open.add(connection);
        connection.onClose(() -> open.remove(connection));
        connection.limitGreeting(limit);
        return CompletableFuture.completedFuture(connection)
                .thenCompose(same -> {
                    if (secure) same.channel().pipeline().addFirst(tls.clientHandler(host, port));
                    return same.greet(greeting.apply(same));
                })
                .thenApply(finished -> {
                    try {
                        connection.join();
                        return connection;
                    } catch (SieveException e) {
                        throw new CompletionException(e);
                    }
                })
                .whenComplete((value, failure) -> {
                    if (failure != null) connection.close(false);
                });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the other future.
    private static <T> void forward(CompletableFuture<T> from, CompletableFuture<T> to) {
        from.whenComplete((value, failure) -> {
            if (failure == null) to.complete(value);
            else to.completeExceptionally(TlsFailures.unwrap(failure));
        });
    }

    private SieveException unreachable(InetSocketAddress address, Throwable cause) {
        String where = address.getPort() == port ? options.server() : Addresses.format(address);
        String reason = TlsFailures.shortCause(cause.getCause() != null ? cause.getCause() : cause);
        if (cause instanceof ConnectTimeoutException) reason = "connection timed out";
        return new SieveException(
                SieveException.Kind.CONNECTION,
                "cannot reach " + where + ": " + reason + "; check that sieve serve runs there, and the port",
                cause);
    }

    @Override
    public void hangUp() {
        for (Connection connection : open) connection.close(false);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The threads are daemons; nobody need wait for them.
    public void close() {
        // A server that has heard our last words closes first.
        long deadline = System.nanoTime() + CLOSE_WAIT.toNanos();
        for (Connection connection : open) {
            if (!connection.hasJoined()) connection.close(false);
            connection.channel().closeFuture().awaitUninterruptibly(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).addListener(stopped -> tls.close());
    }
}
