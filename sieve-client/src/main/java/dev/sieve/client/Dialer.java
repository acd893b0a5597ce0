package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Connection;
import dev.sieve.internal.transport.Tls;
import dev.sieve.internal.transport.TlsFailures;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoopGroup;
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
final class Dialer implements AutoCloseable {
    private static final Duration CLOSE_WAIT = Duration.ofMillis(500);

    private final ClientOptions options;
    private final EventLoopGroup group;
    private final Tls tls;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();

    Dialer(ClientOptions options) throws SieveException {
        this.options = options;
        if (options.wantsClear()) options.transport().preloadForClear();
        tls = Tls.forClient(options.credentials(), options.transport());
        group = options.transport().newGroup("sieve-client");
    }

    static List<InetSocketAddress> resolve(String host, int port) throws SieveException {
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
    CompletableFuture<Connection> dial(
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
                    if (secure) same.channel().pipeline().addFirst(tls.clientHandler(options.host(), options.port()));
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
        String where = address.getPort() == options.port() ? options.server() : Addresses.format(address);
        String reason = TlsFailures.shortCause(cause.getCause() != null ? cause.getCause() : cause);
        if (cause instanceof ConnectTimeoutException) reason = "connection timed out";
        return new SieveException(
                SieveException.Kind.CONNECTION,
                "cannot reach " + where + ": " + reason + "; check that sieve serve runs there, and the port",
                cause);
    }

    /** Closes whatever is open, which fails a greeting that is under way. */
    void hangUp() {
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
