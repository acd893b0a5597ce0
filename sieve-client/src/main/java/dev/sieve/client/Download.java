package dev.sieve.client;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.SenderRules;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Meter;
import dev.sieve.internal.transfer.ReceiveListener;
import dev.sieve.internal.transfer.Receiver;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.SendOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One get or listing: asks for paths, and lets through only what it asked for. */
final class Download {
    /** A request must fit one message, with three bytes to a character and the excludes beside them. */
    private static final int NAME_CHARS_PER_REQUEST = 32 * 1024;

    private final ClientOptions options;
    private final List<String> paths;
    private final List<String> listed;
    private final boolean recursive;

    private final boolean withContent;
    private final Receiver.Screen screen;

    private @Nullable Decryption decryption;

    /** Whether it serves the client's own work, which the operator's patterns and rules do not concern. */
    private boolean looking;

    private boolean digests;

    /** Makes a get that stores all that it is offered. */
    Download(ClientOptions options, List<String> paths, List<String> listed, boolean recursive) {
        this(options, paths, listed, recursive, true, entry -> null);
    }

    Download(
            ClientOptions options,
            List<String> paths,
            List<String> listed,
            boolean recursive,
            boolean withContent,
            Receiver.Screen screen) {
        this.options = options;
        this.paths = List.copyOf(paths);
        this.listed = NameList.copyOf(listed);
        this.recursive = recursive;
        this.withContent = withContent;
        this.screen = screen;
        digests = options.sending().checksum();
    }

    /** Makes a get of single names, with their digests if asked, for {@link #runQuietly}. */
    static Download looking(
            ClientOptions options, List<String> paths, List<String> listed, boolean digests, Receiver.Screen screen) {
        Download download = new Download(options, paths, listed, false, false, screen);
        download.looking = true;
        download.digests = digests;
        return download;
    }

    /** Makes it ask for encrypted files, and offer them under their plain names. Its destination must decrypt them. */
    Download decrypting(@Nullable Decryption keys) {
        decryption = keys;
        return this;
    }

    /** Returns the backend that stores into {@code plain} what this get brings. */
    Backend feeding(Backend plain) {
        return decryption == null ? plain : decryption.wrapper().apply(plain);
    }

    /** Returns the rules for storing what this get brings. */
    MirrorRules mirrorRules() throws SieveException {
        if (!options.mirroring().rules().deletes()) return options.mirroring().rules();
        // Each request deletes by itself, and would delete what the others bring.
        if (paths.size() > Request.Get.MAX_NAMES || String.join("", paths).length() >= NAME_CHARS_PER_REQUEST) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "a mirror has too many sources; get the folder that holds them");
        }
        return options.mirroring().rulesFor(options.roots(paths, List.of()), !listed.isEmpty());
    }

    void run(ClientSession session, Destination destination, Tally tally) throws SieveException {
        if (decryption == null) {
            run(session, paths, listed, screen, destination, tally, tally.meter());
            return;
        }
        Lookup lookup = new Lookup(options, session);
        run(
                session,
                listed.isEmpty() ? lookup.stored(paths, decryption) : paths,
                listed.isEmpty() ? listed : lookup.storedIn(paths.get(0), listed, decryption),
                new RestoreScreen(decryption, options.excludes(), screen),
                destination,
                tally,
                tally.meter());
    }

    /** Runs without the client's listener. {@code results} hears the backend's verdicts, and the server's failures. */
    void runQuietly(ClientSession session, Backend backend, boolean dryRun, Consumer<FileResult> results)
            throws SieveException {
        ReceiveListener listener = new ReceiveListener() {
            @Override
            public void onEntry(Entry entry, String place, FileResult result, long document, String clearSha256) {
                results.accept(result);
            }

            @Override
            public void onFile(FileResult reported) {
                if (reported.status() == FileResult.Status.FAILED) results.accept(reported);
            }
        };
        Destination destination =
                new Destination(backend, new Request.Put("", false, dryRun), options.storing(), folder -> {});
        run(session, paths, listed, screen, destination, listener, new Meter());
    }

    private void run(
            ClientSession session,
            List<String> paths,
            List<String> listed,
            Receiver.Screen screen,
            Destination destination,
            ReceiveListener listener,
            Meter meter)
            throws SieveException {
        List<String> names = listed.isEmpty() ? paths : listed;
        for (int from = 0, to; from < names.size(); from = to) {
            int chars = 0;
            for (to = from;
                    to < names.size() && to - from < Request.Get.MAX_NAMES && chars < NAME_CHARS_PER_REQUEST;
                    to++) {
                chars += SieveClient.checked(names.get(to)).length();
            }
            List<String> some = names.subList(from, to);
            AskedFor asked = listed.isEmpty()
                    ? request(session, some, List.of(), listener)
                    : request(session, paths, some, listener);
            session.driver()
                    .run(new Receiver(
                            session.link(),
                            session.driver(),
                            new Guarded(asked, screen),
                            destination,
                            listener,
                            meter));
        }
    }

    private AskedFor request(
            ClientSession session, List<String> somePaths, List<String> someListed, ReceiveListener listener)
            throws SieveException {
        SendOptions sending = options.sending();
        // Patterns are written for plain names, which a server of encrypted files does not know.
        Excludes excludes = looking || decryption != null ? Excludes.of(List.of()) : options.excludes();
        Set<String> names = new HashSet<>();
        for (Root root : options.roots(somePaths, someListed)) names.add(root.name());
        int plainChannels =
                withContent && (session.offersClear() || sending.hasView()) ? session.awaitPlainChannels() : 0;
        if (withContent
                && options.allowClear()
                && !session.offersClear()
                && !options.endpoint().isSsh()) {
            listener.onNote("the server marks nothing as public, so everything comes over TLS");
        }
        Link link = session.link();
        Mirroring.checkServer(link, MirrorRules.NONE, sending.rules());
        link.openWindow();
        link.send(new Request.Get(
                somePaths,
                someListed,
                excludes.patterns(),
                recursive,
                digests,
                sending.compress(),
                sending.split(),
                session.secureChannels(),
                plainChannels,
                sending.bytesPerSecond(),
                looking ? SenderRules.NONE : sending.rules()));
        return new AskedFor(names, excludes);
    }

    private record Guarded(AskedFor asked, Receiver.Screen screen) implements Receiver.Screen {
        @Override
        public @Nullable Verdict apply(Entry entry) throws SieveException {
            asked.check(entry);
            return screen.apply(entry);
        }

        @Override
        public String localName(String offered) {
            return screen.localName(offered);
        }

        @Override
        public Entry local(Entry offered) {
            return screen.local(offered);
        }
    }
}
