package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.HostPort;
import dev.sieve.cli.options.KeyOptions;
import dev.sieve.cli.options.MarkingOptions;
import dev.sieve.cli.options.RequirementOptions;
import dev.sieve.cli.options.StoreLocation;
import dev.sieve.cli.options.StoreOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.vault.Recipients;
import dev.sieve.cli.vault.SuiteConverter;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import dev.sieve.server.AuditLog;
import dev.sieve.server.Metrics;
import dev.sieve.server.PipeServer;
import dev.sieve.server.ReceiveHook;
import dev.sieve.server.ServerBuilder;
import dev.sieve.server.SieveServer;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run a server that receives files, and stores them in a folder, S3 or MongoDB.",
        customSynopsis = "sieve serve [OPTIONS] STORE",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve serve /srv/inbox --keys server.p12 --listen :7483 --audit-log /var/log/sieve.jsonl",
            "  sieve serve mongodb://db.example.org/archive --keys server.p12 --encrypt-to recipients.txt"
        })
final class ServeCommand extends ConfiguredCommand {
    @Mixin
    private StoreLocation location = new StoreLocation();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to listen (default: port 7483 on every address). Port 0 picks a free one.")
    private HostPort listen = new HostPort("", HostPort.NO_PORT);

    @Option(
            names = "--advertise",
            paramLabel = "HOST:PORT",
            description = "Behind a load balancer: the address at which clients reach this particular server.")
    private @Nullable HostPort advertise;

    @Option(
            names = "--stdio",
            description = "Serve one client on the standard streams, as the forced command of an ssh key.")
    private boolean stdio;

    @Mixin
    private KeyOptions keys = new KeyOptions();

    @Option(names = "--allow", paramLabel = "NAME", description = "Admit only this client. Repeatable.")
    private List<String> allowed = new ArrayList<>();

    @Option(
            names = "--revoked",
            paramLabel = "FILE",
            description = "The list of revoked certificates (default: revoked.crl beside the keystore).")
    private @Nullable Path revoked;

    @Option(names = "--require-secure", description = "Refuse clients that would send anything in the clear.")
    private boolean requireSecure;

    @Mixin
    private RequirementOptions requirements = new RequirementOptions();

    @Option(names = "--allow-get", description = "Let clients get and list files.")
    private boolean allowGet;

    @Option(names = "--allow-delete", description = "Let clients delete, with --delete and sieve rm.")
    private boolean allowDelete;

    @Option(
            names = "--allow-owners",
            description = "As root, apply owners and special bits and make devices. By default they are only recorded.")
    private boolean allowOwners;

    @Option(
            names = "--per-client",
            description = "Confine each client to STORE/NAME, where NAME is the name in its certificate.")
    private boolean perClient;

    @Option(
            names = "--require-marker",
            paramLabel = "NAME",
            description = "Serve only while STORE holds this file, which shows that its drive is mounted.")
    private @Nullable String marker;

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Option(
            names = "--encrypt-to",
            paramLabel = "RECIPIENT",
            description = "Encrypt files as they arrive, for this age public key, or for the public keys in "
                    + "this file. Repeatable.")
    private List<String> recipients = new ArrayList<>();

    @Option(
            names = "--cipher",
            paramLabel = "NAME",
            converter = SuiteConverter.class,
            description = SuiteConverter.DESCRIPTION)
    private @Nullable Suite suite;

    @Mixin
    private MarkingOptions marking = new MarkingOptions();

    @Option(
            names = "--on-receive",
            paramLabel = "PROGRAM",
            description = "Run this program for each stored file, with the file's path as its argument.")
    private @Nullable Path hook;

    @Option(
            names = "--audit-log",
            paramLabel = "FILE",
            description = "Record who stored, fetched and deleted what in this file, as JSON Lines.")
    private @Nullable Path auditLog;

    @Option(
            names = "--metrics",
            paramLabel = "HOST:PORT",
            description =
                    "Serve Prometheus metrics at /metrics, and a health check at /healthz (default host: 127.0.0.1).")
    private @Nullable HostPort metrics;

    @Option(
            names = "--max-sessions",
            paramLabel = "N",
            description = "Work on at most this many requests at once, and let the others wait (default: 256).")
    private @Nullable Integer maxSessions;

    @Option(
            names = "--timeout",
            paramLabel = "T",
            description = "Drop a client that is silent this long (default: 1m).")
    private @Nullable Duration timeout;

    @Option(
            names = "--grace",
            paramLabel = "T",
            description =
                    "On SIGTERM, give transfers this long to finish. The others can be resumed later (default: 5s).")
    private @Nullable Duration grace;

    @Option(
            names = "--keep-partial",
            paramLabel = "T",
            description = "Delete partial files that nobody has resumed for this long (default: 7d).")
    private @Nullable Duration keepPartial;

    @Option(
            names = {"-q", "--quiet"},
            description = "Log only refusals, failures and warnings.")
    private boolean quiet;

    /** Closed last first, so the server has stopped before its listeners do. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private @Nullable Metrics counted;

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (location.isDatabase() && recipients.isEmpty()) {
            throw Usage.error("a database holds only encrypted files; add --encrypt-to RECIPIENT");
        }
        location.check(store.onExists());
        if (allowOwners) StoreOptions.checkAllowOwners(location.isFolder());
        if (!location.isFolder() && hook != null) {
            throw Usage.error("--on-receive needs a path, and a file in a database or a bucket has none; use "
                    + "--audit-log to learn of new files");
        }
        if (marker != null && (!location.isFolder() || Names.fault(marker) != null)) {
            throw Usage.error(
                    "--require-marker takes the name of a file inside a served folder; give one such as .store");
        }
        if (suite != null && recipients.isEmpty()) {
            throw Usage.error("--cipher alone encrypts nothing; add --encrypt-to RECIPIENT");
        }
        try (Interruption onSignal = new Interruption(this::stop)) {
            if (stdio) return serveOne();
            SieveServer server = start();
            terminal.result("listening on " + Addresses.format(server.address()));
            server.awaitClose();
            return 0;
        } finally {
            stop();
        }
    }

    private int serveOne() throws IOException, InterruptedException {
        boolean forPort = !listen.equals(new HostPort("", HostPort.NO_PORT))
                || advertise != null
                || metrics != null
                || maxSessions != null;
        if (forPort || keys.areGiven() || revoked != null || !allowed.isEmpty() || perClient) {
            throw Usage.error(
                    "with --stdio, sshd listens and admits the client; leave out the options for ports, keys and clients");
        }
        return SshSession.run(terminal, () -> choices(null));
    }

    private synchronized SieveServer start() throws IOException {
        SieveServer server = choices(keys.load(terminal.environment())).start();
        closers.push(server::close);
        if (counted != null) counted.checkHealthOf(server);
        return server;
    }

    /** Takes null over ssh, where the client sees standard error, and so nothing is logged there. */
    private synchronized ServerBuilder choices(@Nullable Credentials credentials) throws IOException {
        ServerBuilder builder = builder(credentials)
                .listen(listen.resolve("", Protocol.DEFAULT_PORT))
                .requireSecure(requireSecure)
                .allowGet(allowGet)
                .allowDelete(allowDelete)
                .allowOwners(allowOwners)
                .perClient(perClient)
                .onExists(store.onExists())
                .unsafeLinks(store.unsafeLinks());
        if (credentials != null) builder.listener(new ServerLog(terminal, quiet));
        allowed.forEach(builder::allow);
        requirements.applyTo(builder, requireSecure);
        Marking chosen = marking.marking(false);
        if (chosen != null && chosen.allowsClear() && requireSecure) {
            throw Usage.error(
                    "--require-secure cannot be combined with --marked, --policy and --public; give one or the other");
        }
        if (chosen != null) builder.marking(chosen);
        Path list = revoked != null ? revoked : keys.revocationList();
        if (list != null) builder.revocationList(list);
        if (revoked != null && !Files.exists(revoked))
            terminal.note(revoked + " does not exist yet, so nobody is revoked");
        if (advertise != null) builder.advertise(advertise.host(), advertise.port());
        if (maxSessions != null) builder.maxSessions(maxSessions);
        if (timeout != null) builder.timeout(timeout);
        if (grace != null) builder.grace(grace);
        if (marker != null) builder.requireMarker(marker);
        if (keepPartial != null) builder.keepPartial(keepPartial);
        counted = addListeners(builder);
        return builder;
    }

    private static ServerBuilder builder(Backend stored, Backend incoming, @Nullable Credentials credentials) {
        return credentials == null
                ? PipeServer.builder(stored, incoming)
                : SieveServer.builder(stored, incoming, credentials);
    }

    private ServerBuilder builder(@Nullable Credentials credentials) throws IOException {
        if (recipients.isEmpty() && location.isFolder()) {
            return credentials == null
                    ? PipeServer.builder(location.folder())
                    : SieveServer.builder(location.folder(), credentials);
        }
        if (recipients.isEmpty()) {
            Backend bucket = location.openForWriting(terminal.environment());
            closers.push(bucket::close);
            return builder(bucket, bucket, credentials);
        }
        Encryptor encryptor =
                new Encryptor(suite == null ? Suite.AGE : suite, Recipients.of("--encrypt-to", recipients));
        Backend store = marker == null
                ? location.openForWriting(terminal.environment())
                : DiskBackend.serve(location.folder(), false, marker);
        closers.push(store::close);
        return builder(store, EncryptedBackend.encrypting(store, encryptor), credentials);
    }

    /** Returns the metrics, if there are any. */
    private @Nullable Metrics addListeners(ServerBuilder builder) throws SieveException {
        AuditLog log = null;
        Metrics served = null;
        if (auditLog != null) {
            log = AuditLog.open(auditLog, terminal::note);
            closers.push(log::close);
            builder.listener(log);
        }
        if (metrics != null) {
            if (metrics.port() == HostPort.NO_PORT) throw Usage.error("--metrics needs a port; write HOST:PORT");
            served = Metrics.serve(metrics.resolve("127.0.0.1", 0));
            closers.push(served::close);
            builder.listener(served);
            terminal.note("metrics on http://" + Addresses.format(served.address()) + "/metrics");
        }
        if (hook != null) {
            ReceiveHook program = ReceiveHook.of(hook, terminal::note);
            closers.push(program::close);
            builder.listener(program);
            if (log != null) program.reportingTo(log);
            if (served != null) program.reportingTo(served);
        }
        return served;
    }

    private synchronized void stop() {
        while (!closers.isEmpty()) closers.pop().run();
    }
}
