package dev.sieve.server;

import static java.util.Objects.requireNonNull;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Credentials;
import dev.sieve.keys.RevocationList;
import dev.sieve.mark.Marking;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The choices for a {@link SieveServer}. A value out of range throws IllegalArgumentException. */
public final class ServerBuilder {
    private static final Duration MIN_TIMEOUT = Duration.ofSeconds(2);
    private static final int MAX_DEFAULT_SESSIONS = 256;

    /** A session's smallest window and its share of the spare, the blocks in hand, and what pooling wastes. */
    private static final long BYTES_PER_SESSION = 16 << 20;

    /** A folder is made only once the choices have been checked. */
    interface Site {
        Backend open(String marker) throws SieveException;
    }

    private final Site site;
    private final UnaryOperator<Backend> wrapIncoming;

    /** Null over ssh, which has admitted the client already. */
    private final @Nullable Credentials credentials;

    private final Set<String> allowed = new HashSet<>();
    private final List<ServerListener> listeners = new ArrayList<>();
    private @Nullable Transport transport;
    private @Nullable Account account;
    private InetSocketAddress listen = new InetSocketAddress(Protocol.DEFAULT_PORT);
    private @Nullable InetSocketAddress advertise;
    private @Nullable Path revocationList;
    private Marking marking = Marking.secureOnly();
    private OnExists onExists = OnExists.REPLACE;
    private boolean unsafeLinks;
    private boolean requireSecure;
    private Requirements requirements = new Requirements(null, false);
    private boolean allowGet;
    private boolean allowDelete;
    private boolean allowOwners;
    private boolean perClient;
    private String marker = "";
    private int maxSessions = Math.min(MAX_DEFAULT_SESSIONS, sessionsThatFit());
    private Duration timeout = Duration.ofMinutes(1);
    private Duration grace = Duration.ofSeconds(5);
    private Duration keepPartial = Duration.ofDays(7);

    ServerBuilder(Site site, UnaryOperator<Backend> wrapIncoming, @Nullable Credentials credentials) {
        this.site = site;
        this.wrapIncoming = wrapIncoming;
        this.credentials = credentials;
    }

    /** Sets where to listen; port 0 picks a free one. The default is port 7483 on every address. */
    public ServerBuilder listen(InetSocketAddress address) {
        listen = address;
        return this;
    }

    /** Sends a session's further channels to this address, which clients resolve, and not to the one they dialled. */
    public ServerBuilder advertise(String host, int port) {
        require(!host.isEmpty() && host.length() <= 255 && port > 0, "an advertised address needs a host and a port");
        advertise = InetSocketAddress.createUnresolved(host, port);
        return this;
    }

    /** Admits this client, by the common name in its certificate. If none is named, all of the CA's are admitted. */
    public ServerBuilder allow(String clientName) {
        allowed.add(clientName);
        return this;
    }

    /** Follows a certificate revocation list, which need not exist yet. Revoking a client also ends its sessions. */
    public ServerBuilder revocationList(Path file) {
        revocationList = file;
        return this;
    }

    /** Refuses every client that means to send anything clear. */
    public ServerBuilder requireSecure(boolean value) {
        requireSecure = value;
        return this;
    }

    /** Refuses a sender that declares another marking. This guards against mistakes, not against a client that lies. */
    public ServerBuilder requireMarking(Marking value) {
        requirements = new Requirements(value.marker(), requirements.view());
        return this;
    }

    /** Refuses a sender whose plain channels carry no view of its documents. */
    public ServerBuilder requireInspectable(boolean value) {
        requirements = new Requirements(requirements.marker(), value);
        return this;
    }

    /** Lets clients get and list files. By default they can only store. */
    public ServerBuilder allowGet(boolean value) {
        allowGet = value;
        return this;
    }

    /** Lets clients delete, which also shows them the names of what they delete. By default they cannot. */
    public ServerBuilder allowDelete(boolean value) {
        allowDelete = value;
        return this;
    }

    /** Says what may travel clear to a client that gets files and allows that too. By default nothing does. */
    public ServerBuilder marking(Marking value) {
        marking = value;
        return this;
    }

    /** Confines each client to a folder that bears its name. */
    public ServerBuilder perClient(boolean value) {
        perClient = value;
        return this;
    }

    /**
     * Serves the folder only while it holds a file of this name, which shows that the right drive is mounted. The
     * server then never makes the folder.
     */
    public ServerBuilder requireMarker(String name) {
        require(Names.fault(name) == null, "a marker is the name of a file inside the served folder");
        marker = name;
        return this;
    }

    /** Sets what happens to a file that differs from the one that arrives. The default is to replace it. */
    public ServerBuilder onExists(OnExists value) {
        onExists = value;
        return this;
    }

    /** Stores links that point out of the served folder. The server itself never follows any link. */
    public ServerBuilder unsafeLinks(boolean value) {
        unsafeLinks = value;
        return this;
    }

    /** Sets how many sessions work at once, not counting idle and stalled ones; more wait. The default is 256, or less in a small heap. */
    public ServerBuilder maxSessions(int count) {
        require(count >= 1 && count <= 65_536, "the number of sessions is from 1 to 65536");
        maxSessions = count;
        return this;
    }

    /** Sets how long a client may be silent: at least two seconds, and by default a minute. */
    public ServerBuilder timeout(Duration value) {
        require(value.compareTo(MIN_TIMEOUT) >= 0 && value.toDays() < 365, "a timeout is from 2 s to a year");
        timeout = value;
        return this;
    }

    /** Sets how long closing lets transfers go on before it leaves them to be resumed. The default is 5 seconds. */
    public ServerBuilder grace(Duration value) {
        require(!value.isNegative() && value.toDays() < 365, "a grace period is from 0 to a year");
        grace = value;
        return this;
    }

    /** Sets how long an abandoned partial file waits to be resumed. The default is a week. */
    public ServerBuilder keepPartial(Duration value) {
        require(!value.isNegative() && value.toDays() <= 3650, "partial files are kept from 0 to 3650 days");
        keepPartial = value;
        return this;
    }

    /** Adds a listener, such as an {@link AuditLog}, {@link Metrics} or a {@link ReceiveHook}. The caller closes it. */
    public ServerBuilder listener(ServerListener value) {
        listeners.add(value);
        return this;
    }

    /** For Sieve's own tests and benchmarks. It is no part of the API. */
    @Internal
    public ServerBuilder transport(Transport value) {
        transport = value;
        return this;
    }

    ServerBuilder account(Account value) {
        account = value;
        return this;
    }

    /**
     * Applies owners, special bits and privileged attributes, and makes devices, as far as this process may. By default
     * they are only recorded. As root, this gives every client the power to become root here.
     */
    public ServerBuilder allowOwners(boolean value) {
        allowOwners = value;
        return this;
    }

    /** Makes the folder if need be, and starts listening. */
    public SieveServer start() throws SieveException {
        Credentials own = requireNonNull(credentials);
        own.checkUsableAs(true);
        own.trustForClients(); // Fails before the folder is made.
        own.checkValid(Instant.now());
        return new SieveServer(options(), own);
    }

    /** Makes the folder if need be. */
    ServerOptions options() throws SieveException {
        Backend stored = site.open(marker);
        if (allowOwners && stored instanceof DiskBackend disk) disk.allowOwners();
        return new ServerOptions(
                stored,
                wrapIncoming.apply(stored),
                credentials == null ? new Sweeper(keepPartial) : null,
                account,
                transport == null ? Transport.best() : transport,
                listen,
                advertise,
                marking.marker(),
                new Destination.Rules(onExists, unsafeLinks, allowDelete),
                requireSecure,
                requirements,
                allowGet,
                perClient,
                Set.copyOf(allowed),
                revocationList == null ? null : RevocationList.follow(revocationList, requireNonNull(credentials)),
                maxSessions,
                timeout,
                grace,
                keepPartial,
                new Listeners(List.copyOf(listeners)));
    }

    /** Returns how many sessions the heap has room for. */
    static int sessionsThatFit() {
        return (int)
                Math.max(1, Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / BYTES_PER_SESSION));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) throw new IllegalArgumentException(rule);
    }
}
