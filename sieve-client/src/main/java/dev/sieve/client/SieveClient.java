package dev.sieve.client;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.internal.Internal;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.StreamBackend;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.EarlyCheck;
import dev.sieve.internal.transfer.Receiver;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transfer.Sender;
import dev.sieve.internal.transfer.Source;
import dev.sieve.internal.transfer.SourceItem;
import dev.sieve.keys.Credentials;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sends files to one Sieve server, and gets them from it.
 *
 * <pre>{@code
 * Credentials keys = Credentials.load(Path.of("client.p12"));
 * try (SieveClient client = SieveClient.builder("archive.example.org", 7483, keys).marking(Marking.tags()).build()) {
 *     TransferReport report = client.send(Path.of("report.txt"), "inbox/");
 * }
 * }</pre>
 *
 * <p>It connects at the first request and keeps the session for later ones, which run one at a time. A request throws
 * when it fails as a whole; files that fail on their own are counted in its report, so check {@link
 * TransferReport#failed()}. Remote paths are relative to the served folder, and a trailing slash means what it means
 * to rsync. {@link #close()} from another thread stops a transfer and leaves it resumable.
 */
public final class SieveClient implements AutoCloseable {
    /** With more, a batch that has nothing to offer connects all the same, and reports them as it goes. */
    private static final int MAX_HELD_RESULTS = 1000;

    /** The port on which a server listens unless told otherwise. */
    public static final int DEFAULT_PORT = Protocol.DEFAULT_PORT;

    private final ClientOptions options;
    private final Sessions sessions;
    private final UnaryOperator<Backend> encryption;
    private final @Nullable Decryption decryption;

    SieveClient(ClientOptions options) {
        this(options, new Sessions(options), UnaryOperator.identity(), null);
    }

    private SieveClient(
            ClientOptions options,
            Sessions sessions,
            UnaryOperator<Backend> encryption,
            @Nullable Decryption decryption) {
        this.options = options;
        this.sessions = sessions;
        this.encryption = encryption;
        this.decryption = decryption;
    }

    /** Returns a client on the same session that sends its files as this wrapper shows them, unless that is null. */
    @Internal
    public SieveClient encrypting(@Nullable UnaryOperator<Backend> wrapper) {
        return wrapper == null ? this : new SieveClient(options, sessions, wrapper, decryption);
    }

    /** Returns a client on the same session that decrypts what it gets. */
    @Internal
    public SieveClient decrypting(Decryption keys) {
        return new SieveClient(options, sessions, encryption, keys);
    }

    /** Starts on a client for the server whose certificate names {@code host}. */
    public static ClientBuilder builder(String host, int port, Credentials credentials) {
        return new ClientBuilder(host, port, credentials);
    }

    /** Sends a file or a whole folder. */
    public TransferReport send(Path source, String remotePath) throws SieveException {
        return send(Selection.of(List.of(source)), remotePath);
    }

    /** Sends a batch into a folder. A lone file takes {@code remotePath} as its name, unless that is a folder. */
    public TransferReport send(Selection sources, String remotePath) throws SieveException {
        Supplier<Source> walks = () -> sources.restrict(
                Source.onDisk(sources.roots(), options.excludes(), sources.isRecursive(), options.wantsClear())
                        .through(encryption)
                        .preserving(options.sending().rules().preserve()));
        MirrorRules mirror = options.mirroring()
                .rulesFor(sources.roots(), sources.isListed())
                .withSuffix(suffix());
        Request.Put request = new Request.Put(checked(remotePath), sources.isSingle(), options.dryRun(), mirror);
        List<FileResult> unsent = new ArrayList<>();
        try (Source walk = walks.get()) {
            SendOptions sending = sources.isByContent() ? options.sending().byContent() : options.sending();
            SourceItem first = walk.next(result -> {
                if (unsent.size() < MAX_HELD_RESULTS) unsent.add(result);
            });
            if (first != null || unsent.size() == MAX_HELD_RESULTS) {
                try (EarlyCheck check = first == null || options.dryRun()
                        ? null
                        : EarlyCheck.startFirst(walk, first, sending, task -> Workers.once("sieve-check", task))) {
                    boolean lone =
                            sources.isSingle() && first != null && first.entry().hasContent();
                    return put(
                            List.of(request),
                            lone,
                            () -> true,
                            sending,
                            link -> walks.get().towards(link),
                            check);
                }
            }
        }
        // If no source exists, say so without connecting.
        Tally tally = new Tally(options, false);
        unsent.forEach(tally::onFile);
        return tally.report();
    }

    /** Sends a stream, which is read once and not closed, as the file {@code remoteName}. */
    public TransferReport send(ReadableByteChannel stream, String remoteName) throws SieveException {
        FirstUse use = new FirstUse();
        return put(
                List.of(new Request.Put(
                        checked(remoteName),
                        true,
                        options.dryRun(),
                        options.mirroring().rules().withSuffix(suffix()))),
                true,
                use::isAhead,
                options.sending(),
                link -> Source.ofStream(use.reading(stream), link::checkAlive).through(encryption),
                null);
    }

    /** Removes files, links and empty folders on a server that allows it. If {@code recursive}, it removes whole folders, but for excluded names. */
    public TransferReport remove(List<String> remotePaths, boolean recursive) throws SieveException {
        MirrorRules rules = MirrorRules.removing(
                recursive ? MirrorRules.Deletion.TREE : MirrorRules.Deletion.PATH,
                options.excludes().patterns());
        List<Request.Put> requests = new ArrayList<>();
        for (String path : remotePaths) requests.add(new Request.Put(checked(path), false, options.dryRun(), rules));
        return put(
                requests,
                false,
                () -> true,
                options.sending(),
                link -> Source.onDisk(List.of(), options.excludes(), false, false),
                null);
    }

    /** Returns what is added to the name of each file that is sent. */
    private String suffix() {
        return encryption
                .apply(StreamBackend.writing(Channels.newChannel(OutputStream.nullOutputStream())))
                .storedName("");
    }

    /** A lone file may take the request's path as its name, and only a newer server adds the suffix to that. */
    private static void checkNaming(Link link, Request.Put request) throws SieveException {
        if (request.mirror().suffix().isEmpty() || link.has(Feature.MIRROR) || Names.meansContents(request.path()))
            return;
        throw new SieveException(
                SieveException.Kind.REFUSED,
                "the server is too old to name an encrypted file; upgrade Sieve on the server, or send a file into FOLDER/");
    }

    private TransferReport put(
            List<Request.Put> requests,
            boolean lone,
            BooleanSupplier repeatable,
            SendOptions sending,
            Function<Link, Source> sources,
            @Nullable EarlyCheck first)
            throws SieveException {
        return sessions.run(repeatable, (session, tally) -> {
            for (Request.Put request : requests) {
                Mirroring.checkServer(session.link(), request.mirror(), sending.rules());
                if (lone) checkNaming(session.link(), request);
                try (Source source = sources.apply(session.link())) {
                    // Giving credit asks for a turn, even if the request is too long to leave without one.
                    session.link().openWindow();
                    session.link().send(request);
                    session.driver()
                            .run(new Sender(
                                    session.link(),
                                    session.driver(),
                                    session,
                                    source,
                                    first,
                                    sending,
                                    tally,
                                    tally.meter()));
                }
            }
        });
    }

    /** Gets a file or a folder. A file takes {@code local} as its name, unless that is a folder. */
    public TransferReport get(String remotePath, Path local) throws SieveException {
        return get(
                new Download(options, List.of(remotePath), List.of(), true), local, !Names.meansContents(remotePath));
    }

    /** Gets files and folders into a folder, which is made if need be. */
    public TransferReport get(List<String> remotePaths, Path folder) throws SieveException {
        return get(new Download(options, remotePaths, List.of(), true), folder, false);
    }

    /** Gets names from within a remote folder, as {@link Selection#listed} takes them from a local one. */
    public TransferReport getListed(String remoteFolder, List<String> names, boolean recursive, Path folder)
            throws SieveException {
        List<String> paths = names.isEmpty() ? List.of() : List.of(checked(remoteFolder));
        return get(new Download(options, paths, names, recursive), folder, false);
    }

    private TransferReport get(Download download, Path local, boolean single) throws SieveException {
        download.decrypting(decryption);
        LocalTarget target = new LocalTarget(local, single, options.dryRun(), download.mirrorRules());
        TransferReport report = sessions.run(
                () -> true, (session, tally) -> target.receive(download, session, options.storing(), tally));
        target.sweep();
        return report;
    }

    /** Writes one file to a stream, which is not closed. Unless this returns with no failure, the output is short. */
    public TransferReport get(String remoteFile, WritableByteChannel out) throws SieveException {
        Receiver.Screen onlyFiles = entry -> {
            if (options.dryRun()) return Verdict.STORED;
            if (entry.hasContent()) return null;
            throw new SieveException(
                    SieveException.Kind.USAGE, "only one regular file can go to standard output; name a local folder");
        };
        FirstUse use = new FirstUse();
        return getStream(
                new Download(options, List.of(remoteFile), List.of(), false, true, onlyFiles).decrypting(decryption),
                use.writing(out),
                use);
    }

    private TransferReport getStream(Download download, WritableByteChannel out, FirstUse use) throws SieveException {
        return sessions.run(use::isAhead, (session, tally) -> {
            Destination stream = new Destination(
                    download.feeding(StreamBackend.writing(out)),
                    new Request.Put("", false, false),
                    options.storing(),
                    folder -> {});
            download.run(session, stream, tally);
        });
    }

    /** Lists a file or folder or, with a trailing slash, what is in a folder. The report counts each as skipped. */
    public TransferReport list(String remotePath, boolean recursive, Consumer<RemoteEntry> entries)
            throws SieveException {
        FirstUse use = new FirstUse();
        Download download = new Download(options, List.of(remotePath), List.of(), recursive, false, entry -> {
            use.record();
            if (!entry.name().isEmpty()) entries.accept(describe(entry));
            return Verdict.UNCHANGED;
        });
        return getStream(download, Channels.newChannel(OutputStream.nullOutputStream()), use);
    }

    /** Work that makes its own requests. After a lost connection it is run again. */
    interface SessionWork {
        void run(ClientSession session) throws SieveException;
    }

    void inSession(SessionWork work) throws SieveException {
        sessions.run(() -> true, (session, tally) -> work.run(session));
    }

    ClientOptions options() {
        return options;
    }

    /** Opens a session now, unless one is open, so that a refusal shows before there is anything to send. */
    public void connect() throws SieveException {
        inSession(session -> {});
    }

    /** Returns the server as {@code HOST:PORT}. */
    public String server() {
        return options.server();
    }

    /** Says whether the exclude patterns leave out this name, whatever they say of its parents. */
    @Internal
    public boolean excludes(String name, boolean folder) {
        return options.excludes().matches(name, folder);
    }

    /** Returns a remote folder in one spelling, or refuses a path that no server would take. */
    @Internal
    public String remoteFolder(String path) throws SieveException {
        return options.folder(path);
    }

    /** Says whether sources are deleted once they have arrived. */
    @Internal
    public boolean removesSourceFiles() {
        return options.sending().removeSource();
    }

    /** Ends the session, if there is one. The next request opens new connections. */
    public void disconnect() {
        sessions.disconnect();
    }

    @Override
    public void close() {
        sessions.close();
    }

    private static RemoteEntry describe(Entry entry) {
        RemoteEntry.Type type = switch (entry.kind()) {
            case FILE, STREAM, SPECIAL -> RemoteEntry.Type.FILE;
            case FOLDER -> RemoteEntry.Type.FOLDER;
            case LINK -> RemoteEntry.Type.LINK;
        };
        Attributes attributes = entry.attributes();
        return new RemoteEntry(
                entry.name(), type, entry.size(), attributes.mode(), attributes.modified(), entry.target());
    }

    static String checked(String remotePath) throws SieveException {
        if (RawText.encode(remotePath).length <= Protocol.MAX_NAME_BYTES) return remotePath;
        throw new SieveException(
                SieveException.Kind.USAGE, "a remote path is over " + Protocol.MAX_NAME_BYTES + " bytes; shorten it");
    }
}
