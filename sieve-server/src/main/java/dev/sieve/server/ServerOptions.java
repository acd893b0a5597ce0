package dev.sieve.server;

import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Role;
import dev.sieve.internal.protocol.WindowBudget;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Remedy;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Credentials;
import dev.sieve.keys.RevocationList;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A builder's choices, fixed.
 *
 * @param stored the files as they are kept, which is how a get returns them
 * @param incoming the same place, perhaps behind encryption
 * @param sweeper null unless the session runs over ssh
 * @param account null unless the client may go wherever its account can
 * @param allowed empty if every client of the CA is admitted
 */
record ServerOptions(
        Backend stored,
        Backend incoming,
        @Nullable Sweeper sweeper,
        @Nullable Account account,
        Transport transport,
        InetSocketAddress listen,
        @Nullable InetSocketAddress advertise,
        Marker marker,
        Destination.Rules storing,
        boolean requireSecure,
        Requirements requirements,
        boolean allowGet,
        boolean perClient,
        Set<String> allowed,
        @Nullable RevocationList revoked,
        int maxSessions,
        Duration timeout,
        Duration grace,
        Duration keepPartial,
        ServerListener listener) {

    /** Returns the same choices for another place. */
    ServerOptions at(Backend place) {
        return new ServerOptions(
                place,
                place,
                sweeper,
                null,
                transport,
                listen,
                advertise,
                marker,
                storing,
                requireSecure,
                requirements,
                allowGet,
                perClient,
                allowed,
                revoked,
                maxSessions,
                timeout,
                grace,
                keepPartial,
                listener);
    }

    /** Returns what clears abandoned partial files from a folder. A server that listens sweeps its whole store instead. */
    Consumer<String> sweeper(Backend home) {
        return sweeper == null ? folder -> {} : folder -> sweeper.sweep(home, folder);
    }

    /** Over ssh there is no clear channel, and ssh renews its own keys. */
    Link.Settings settingsForPipe() {
        Set<Feature> features = Feature.builtIn();
        features.remove(Feature.RENEWAL);
        return new Link.Settings(
                Role.SERVER,
                features,
                WindowBudget.forThisProcess(),
                timeout,
                transport.nativeAllowed(),
                null,
                System::nanoTime);
    }

    /** Returns the name of the folder to which a client is confined, or nothing. */
    String homeOf(ServerListener.Client client) {
        return perClient ? client.name() : "";
    }

    /** Returns why a client whose certificate TLS has accepted may still not be here, or null. */
    @Nullable
    String objection(List<X509Certificate> chain) {
        String name = Credentials.nameOf(chain.get(0));
        if (!allowed.isEmpty() && !allowed.contains(name)) {
            return "the client " + name + " is not admitted here; ask the server's admin " + Remedy.ALLOW_CLIENT;
        }
        if (perClient && (name.isEmpty() || name.contains("/") || Names.fault(name) != null)) {
            return "the name " + name + " cannot be used as a folder's name; ask for a certificate with a plain name";
        }
        // A resumed TLS session skips the trust manager, and a session may outlast its certificate.
        Instant notAfter = chain.get(0).getNotAfter().toInstant();
        Instant now = Instant.now();
        if (now.isAfter(notAfter)) {
            return "the certificate of " + name + " expired on " + notAfter + ", and the time here is " + now
                    + "; renew it";
        }
        return revoked == null ? null : revoked.objection(chain).orElse(null);
    }
}
