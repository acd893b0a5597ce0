package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.WindowBudget;
import dev.sieve.internal.transfer.ChannelSupply;
import dev.sieve.internal.transfer.SessionDriver;
import dev.sieve.internal.transport.TlsFailures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A session from the side that dials: its first channel, and the others that join it. */
final class ClientSession implements ChannelSupply {
    private static final WindowBudget BUDGET = WindowBudget.forThisProcess();

    /** A firewall that drops plain channels costs this long, and a few times what the first channel took. */
    private static final Duration PLAIN_JOIN_TIME = Duration.ofSeconds(3);

    /** Plain joins share their threads with the TLS handshakes, and a busy CPU must not pass for a firewall. */
    private static final Duration HANDSHAKE_TIME = Duration.ofMillis(200);

    private final Dialer.Route route;
    private final ClientOptions options;
    private final Link link;
    private final SessionDriver driver;

    private final Duration plainJoinTime;
    private @Nullable List<CompletableFuture<?>> plainJoins;
    private final ExtraChannels extra;
    private int secureChannels = 1;
    private int plainChannels = OPENING;
    private long plainStartNanos;
    private long connectNanos;

    private ClientSession(Dialer.Route route, ClientOptions options, long startNanos) {
        this.route = route;
        this.options = options;
        link = route.link();
        driver = new SessionDriver(link);

        plainJoinTime = PLAIN_JOIN_TIME
                .plusNanos(3 * (System.nanoTime() - startNanos))
                .plus(HANDSHAKE_TIME.multipliedBy(options.secureChannels() - 1));
        extra = new ExtraChannels(link, options, this::join);
        link.onRenewalDue(this::renew);
    }

    static ClientSession open(Dialer dialer, ClientOptions options, Attempt attempt) throws SieveException {
        long start = System.nanoTime();
        Set<Feature> features = Feature.builtIn();
        if (options.transport().fastAes()) features.add(Feature.FAST_AES);
        // A get asks for nothing: it goes clear only if the server offers that.
        if (options.wantsClear() && options.sending().marker().allowsClear()) features.add(Feature.CLEAR);
        if (options.sending().hasView()) features.addAll(List.of(Feature.CLEAR, Feature.VIEW));
        Link.Settings settings = new Link.Settings(
                Role.CLIENT,
                features,
                BUDGET,
                options.timeout(),
                options.transport().nativeAllowed(),
                null,
                System::nanoTime);
        Dialer.Route route = dialer.open(settings, attempt);
        try {
            ClientSession session = new ClientSession(route, options, start);
            Declarations.send(session.link, options);
            session.joinOthers();
            session.connectNanos = System.nanoTime() - start;
            return session;
        } catch (SieveException | RuntimeException e) {
            route.link().close(null);
            throw e;
        }
    }

    private void joinOthers() throws SieveException {
        List<CompletableFuture<?>> secureJoins = new ArrayList<>();
        for (int index = 1; index < options.secureChannels(); index++) secureJoins.add(join(Lane.of(true, index)));
        boolean told =
                options.plainChannels() > 0 && (options.sending().marker().allowsClear() || offersClear());
        told |= link.has(Feature.VIEW);
        if (told) startPlain();
        awaitSecureChannels(secureJoins);
        if (told) awaitPlainChannels();
    }

    /** Where the route can do without some, the session uses those before the first that failed. */
    private void awaitSecureChannels(List<CompletableFuture<?>> joins) throws SieveException {
        for (CompletableFuture<?> join : joins) {
            try {
                Workers.await(join);
                secureChannels++;
            } catch (IOException e) {
                route.checkDispensable(e);
                options.listener()
                        .onNote("going on with " + secureChannels + " of " + options.secureChannels()
                                + " connections, because " + Faults.of(e).reason());
                return;
            }
        }
    }

    private CompletableFuture<?> join(int lane) {
        CompletableFuture<?> joined = route.join(lane, Lane.isSecure(lane) ? options.timeout() : plainJoinTime);
        CompletableFuture<?> unused = joined.whenComplete((connection, failure) -> link.wake());
        return joined;
    }

    /** Without a new connection the channel would soon stop, so a failure ends the session at once. */
    private void renew(int lane) {
        CompletableFuture<?> unused = join(lane).whenComplete((connection, failure) -> {
            if (failure == null) return;
            link.cancel(Faults.lost(Lane.describe(lane) + " could not get new keys: "
                    + TlsFailures.shortCause(TlsFailures.unwrap(failure))));
        });
    }

    ExtraChannels extra() {
        return extra;
    }

    private List<CompletableFuture<?>> startPlain() {
        if (plainJoins != null) return plainJoins;
        plainJoins = new ArrayList<>();
        plainStartNanos = System.nanoTime();
        boolean allowed = options.wantsClear() && link.has(Feature.CLEAR);
        for (int index = 0; allowed && index < options.plainChannelsWhenNeeded(); index++)
            plainJoins.add(join(Lane.of(false, index)));
        return plainJoins;
    }

    @Override
    public int secureChannels() {
        return secureChannels;
    }

    /** Returns how many joined before the first that did not. Without any, public text goes over TLS. */
    @Override
    public int plainChannels() throws SieveException {
        if (plainChannels != OPENING) return plainChannels;
        int joined = 0;
        for (CompletableFuture<?> join : startPlain()) {
            if (!join.isDone()) return OPENING;
            try {
                Workers.await(join);
                joined++;
            } catch (IOException e) {
                link.checkAlive();
                String cause =
                        TlsFailures.shortCause(e instanceof SieveException && e.getCause() != null ? e.getCause() : e);
                if (joined == 0 && link.has(Feature.VIEW)) throw Declarations.noPlainChannel(cause);
                String outcome = joined == 0 ? "everything goes over TLS" : "only " + joined + " are used";
                options.listener().onNote("a plain channel is blocked (" + cause + "), so " + outcome);
                break;
            }
        }
        connectNanos += System.nanoTime() - plainStartNanos;
        plainChannels = joined;
        return joined;
    }

    int awaitPlainChannels() throws SieveException {
        while (plainChannels() == OPENING) driver.awaitChange();
        return plainChannels;
    }

    int joinedPlainChannels() {
        return Math.max(link.grownChannels(false), plainChannels);
    }

    /** Says whether both operators let a get travel clear. */
    boolean offersClear() {
        return options.allowClear() && link.has(Feature.CLEAR_GET);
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

    SessionDriver driver() {
        return driver;
    }
}
