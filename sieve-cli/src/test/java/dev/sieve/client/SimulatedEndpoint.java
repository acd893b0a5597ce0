package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Outlet;
import dev.sieve.internal.transport.TlsFailures;
import dev.sieve.simulation.Socket;
import dev.sieve.simulation.World;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Gives a real client the simulation's sockets. */
public final class SimulatedEndpoint extends Endpoint {
    private final World world = World.current();

    private SimulatedEndpoint() {}

    public static ClientBuilder builder() {
        return new ClientBuilder(new SimulatedEndpoint()).transport(World.TRANSPORT);
    }

    @Override
    String name() {
        return "server";
    }

    @Override
    Dialer newDialer(ClientOptions options) {
        return new Dialer() {
            @Override
            public Route open(Link.Settings settings, Attempt attempt) throws SieveException {
                if (!world.process().isAlive()) throw new SieveException(SieveException.Kind.USAGE, "it is dead");
                try {
                    return new Joins(Workers.await(
                            dial(true, options.timeout(), outlet -> Handshake.open(outlet, settings, attempt))));
                } catch (IOException e) {
                    throw explain(e);
                }
            }

            @Override
            public void hangUp() {}

            @Override
            public void close() {}
        };
    }

    private final class Joins implements Dialer.Route {
        private final Link link;

        Joins(Link link) {
            this.link = link;
        }

        @Override
        public Link link() {
            return link;
        }

        @Override
        public CompletableFuture<?> join(int lane, Duration limit) {
            return dial(Lane.isSecure(lane), limit, outlet -> Handshake.extend(outlet, link, lane));
        }

        @Override
        public void checkDispensable(IOException failure) throws SieveException {
            throw explain(failure);
        }
    }

    private SieveException explain(IOException failure) {
        return TlsFailures.atClient(name(), name(), failure);
    }

    private CompletableFuture<Link> dial(boolean secure, Duration limit, Function<Outlet, Handshake> greeting) {
        CompletableFuture<Link> joined = new CompletableFuture<>();
        world.after(world.faults.latencyNanos(), () -> {
            Socket socket = world.connect(secure);
            if (socket == null) {
                joined.completeExceptionally(new SieveException(SieveException.Kind.CONNECTION, "cannot reach it"));
                return;
            }
            try {
                CompletableFuture<?> unused = socket.greet(greeting.apply(socket), limit)
                        .whenComplete((handshake, failure) -> join(socket, handshake, failure, joined));
            } catch (RuntimeException sessionOver) {
                join(socket, null, sessionOver, joined);
            }
        });
        return joined;
    }

    private static void join(Socket socket, Handshake handshake, Throwable failure, CompletableFuture<Link> joined) {
        try {
            if (failure == null) socket.join();
        } catch (SieveException | RuntimeException e) {
            failure = e;
        }
        if (failure == null) {
            joined.complete(handshake.link());
        } else {
            socket.close(false);
            joined.completeExceptionally(failure);
        }
    }
}
