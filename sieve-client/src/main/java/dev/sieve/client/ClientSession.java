package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Greeting;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.PlainJoin;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.SessionSecret;
import dev.sieve.internal.protocol.SessionSecret.Role;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.protocol.WindowBudget;
import dev.sieve.internal.transfer.ChannelSupply;
import dev.sieve.internal.transport.Connection;
import dev.sieve.internal.transport.TlsFailures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A session from the side that dials: its first channel, and the others that join it. */
final class ClientSession implements ChannelSupply {
    private static final WindowBudget BUDGET = WindowBudget.forThisProcess();

    /** A firewall that drops plain channels costs this long, and a few times what the first channel took. */
    private static final Duration PLAIN_JOIN_TIME = Duration.ofSeconds(3);

    /** Plain joins share their threads with the TLS handshakes, and a busy CPU must not pass for a firewall. */
    private static final Duration HANDSHAKE_TIME = Duration.ofMillis(200);

    private final Dialer dialer;
    private final ClientOptions options;
    private final Link link;
    private final Greeting.Welcome welcome;
    private final List<InetSocketAddress> addresses;
    private final Duration plainJoinTime;

    private final List<Connection> joined = new CopyOnWriteArrayList<>();
    private @Nullable List<CompletableFuture<Boolean>> plainJoins;
    private int plainChannels = -1;
    private long connectNanos;

    private record Greeted(Greeting.Welcome welcome, InetSocketAddress address) {}

    private ClientSession(Dialer dialer, ClientOptions options, Link link, Greeted greeted, long startNanos)
            throws SieveException {
        this.dialer = dialer;
        this.options = options;
        this.link = link;
        welcome = greeted.welcome();
        addresses =
                welcome.host().isEmpty() ? List.of(greeted.address()) : Dialer.resolve(welcome.host(), welcome.port());
        plainJoinTime = PLAIN_JOIN_TIME
                .plusNanos(3 * (System.nanoTime() - startNanos))
                .plus(HANDSHAKE_TIME.multipliedBy(options.secureChannels() - 1));
    }

    static ClientSession open(Dialer dialer, ClientOptions options) throws SieveException {
        long start = System.nanoTime();
        Link link = new Link(Role.CLIENT, BUDGET, options.timeout());
        Greeted greeted = null;
        try {
            List<InetSocketAddress> addresses = Dialer.resolve(options.host(), options.port());
            greeted = await(
                    dialer.dial(addresses, true, options.timeout(), first -> hello(first, link, options)), options);
            ClientSession session = new ClientSession(dialer, options, link, greeted, start);
            session.joinOthers();
            session.connectNanos = System.nanoTime() - start;
            return session;
        } catch (SieveException | RuntimeException e) {
            link.close(null);
            if (greeted != null) greeted.welcome().secret().close();
            throw e;
        }
    }

    private static CompletableFuture<Greeted> hello(Connection connection, Link link, ClientOptions options) {
        int features = options.transport().fastAes() ? Greeting.FAST_AES : 0;
        // A get asks for nothing: it goes clear only if the server offers that.
        if (options.wantsClear() && options.sending().marker().allowsClear()) features |= Greeting.CLEAR;
        connection.send(new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, features));
        return connection.readMessage().thenApply(reply -> {
            if (!(reply instanceof Greeting.Welcome welcome)) throw refusal(reply);
            if (welcome.version() != Protocol.VERSION) {
                throw new CompletionException(new SieveException(
                        SieveException.Kind.REFUSED,
                        "the server speaks protocol version " + welcome.version() + ", and this client "
                                + Protocol.VERSION + "; upgrade the older of the two"));
            }
            connection.join(link, Lane.CONTROL, null);
            return new Greeted(welcome, (InetSocketAddress) connection.channel().remoteAddress());
        });
    }

    private void joinOthers() throws SieveException {
        List<CompletableFuture<Boolean>> joins = new ArrayList<>();
        for (int index = 1; index < options.secureChannels(); index++) {
            Greeting.Join join = new Greeting.Join(welcome.sessionId(), index);
            joins.add(dialer.dial(addresses, true, options.timeout(), connection -> joinSecure(connection, join)));
        }
        boolean told =
                options.plainChannels() > 0 && (options.sending().marker().allowsClear() || offersClear());
        if (told) startPlain();
        for (CompletableFuture<Boolean> join : joins) await(join, options);
        if (told) plainChannels();
    }

    private CompletableFuture<Boolean> joinSecure(Connection connection, Greeting.Join join) {
        connection.send(join);
        return connection.readMessage().thenApply(reply -> {
            if (reply != Signal.Empty.JOINED) throw refusal(reply);
            joined.add(connection);
            return connection.join(link, Lane.of(true, join.index()), null);
        });
    }

    private List<CompletableFuture<Boolean>> startPlain() {
        if (plainJoins != null) return plainJoins;
        plainJoins = new ArrayList<>();
        boolean allowed = options.wantsClear() && (welcome.features() & Greeting.CLEAR) != 0;
        for (int index = 0; allowed && index < options.plainChannelsWhenNeeded(); index++) {
            PlainJoin join = PlainJoin.start(welcome.sessionId(), index);
            plainJoins.add(dialer.dial(addresses, false, plainJoinTime, connection -> joinPlain(connection, join)));
        }
        return plainJoins;
    }

    private CompletableFuture<Boolean> joinPlain(Connection connection, PlainJoin join) {
        SessionSecret secret = welcome.secret();
        connection.send(join.opening());
        return connection.read(PlainJoin.NONCE_BYTES).thenCompose(nonce -> {
            byte[] transcript = join.transcript(nonce);
            connection.send(secret.proof(Role.CLIENT, transcript));
            return connection.read(SessionSecret.PROOF_BYTES).thenApply(proof -> {
                if (!MessageDigest.isEqual(proof, secret.proof(Role.SERVER, transcript))) {
                    throw new CompletionException(new IOException("its other end is not our server"));
                }
                boolean nativeAllowed = options.transport().nativeAllowed();
                joined.add(connection);
                return connection.join(
                        link,
                        join.lane(),
                        Link.Macs.of(Role.CLIENT, secret, transcript, welcome.suite(), nativeAllowed));
            });
        });
    }

    @Override
    public int secureChannels() {
        return options.secureChannels();
    }

    /** Returns how many joined before the first that did not; without any, public text goes over TLS. */
    @Override
    public int plainChannels() throws SieveException {
        if (plainChannels >= 0) return plainChannels;
        long start = System.nanoTime();
        plainChannels = 0;
        for (CompletableFuture<Boolean> join : startPlain()) {
            try {
                Workers.await(join);
                plainChannels++;
            } catch (IOException e) {
                link.checkAlive();
                String cause =
                        TlsFailures.shortCause(e instanceof SieveException && e.getCause() != null ? e.getCause() : e);
                String outcome =
                        plainChannels == 0 ? "everything goes over TLS" : "only " + plainChannels + " are used";
                options.listener().onNote("a plain channel is blocked (" + cause + "), so " + outcome);
                break;
            }
        }
        connectNanos += System.nanoTime() - start;
        return plainChannels;
    }

    /** Only the first channel carries pings, so a proxy may close the others while the session is idle. */
    boolean isWhole() {
        return link.isAlive()
                && joined.stream().allMatch(connection -> connection.channel().isOpen());
    }

    int joinedPlainChannels() {
        return Math.max(0, plainChannels);
    }

    /** Says whether both operators let a get travel clear. */
    boolean offersClear() {
        return options.allowClear() && (welcome.features() & Greeting.CLEAR_GET) != 0;
    }

    /** Returns the time spent on connecting since the last call. */
    long takeConnectNanos() {
        long nanos = connectNanos;
        connectNanos = 0;
        return nanos;
    }

    Link link() {
        return link;
    }

    void close(@Nullable SieveException failure) {
        link.close(failure);
        welcome.secret().close();
    }

    private static CompletionException refusal(Message reply) {
        return new CompletionException(
                reply instanceof Signal.Abort abort
                        ? abort.toException("server")
                        : Faults.violation(reply.type() + " in place of a greeting"));
    }

    private static <T> T await(CompletableFuture<T> greeting, ClientOptions options) throws SieveException {
        try {
            return Workers.await(greeting);
        } catch (IOException e) {
            throw TlsFailures.atClient(options.host(), options.server(), e);
        }
    }
}
