package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Receiver;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.SendOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
        List<String> names = listed.isEmpty() ? paths : listed;
        for (int from = 0, to; from < names.size(); from = to) {
            int chars = 0;
            for (to = from;
                    to < names.size() && to - from < Request.Get.MAX_NAMES && chars < NAME_CHARS_PER_REQUEST;
                    to++) {
                chars += SieveClient.checked(names.get(to)).length();
            }
            List<String> some = names.subList(from, to);
            if (listed.isEmpty()) request(session, some, List.of(), destination, tally);
            else request(session, paths, some, destination, tally);
        }
    }

    private void request(
            ClientSession session,
            List<String> somePaths,
            List<String> someListed,
            Destination destination,
            Tally tally)
            throws SieveException {
        SendOptions sending = options.sending();
        Set<String> names = new HashSet<>();
        for (Root root : options.roots(somePaths, someListed)) names.add(root.name());
        AskedFor asked = new AskedFor(names, options.excludes());
        int plainChannels = withContent && session.offersClear() ? session.awaitPlainChannels() : 0;
        if (withContent
                && options.allowClear()
                && !session.offersClear()
                && !options.endpoint().isSsh()) {
            tally.onNote("the server marks nothing as public, so everything comes over TLS");
        }
        Link link = session.link();
        Mirroring.checkServer(link, MirrorRules.NONE, sending.rules());
        link.openWindow();
        link.send(new Request.Get(
                somePaths,
                someListed,
                options.excludes().patterns(),
                recursive,
                sending.checksum(),
                sending.compress(),
                sending.split(),
                session.secureChannels(),
                plainChannels,
                sending.bytesPerSecond(),
                sending.rules()));
        Receiver.Screen guarded = entry -> {
            asked.check(entry);
            return screen.apply(entry);
        };
        session.driver().run(new Receiver(link, session.driver(), guarded, destination, tally, tally.meter()));
    }
}
