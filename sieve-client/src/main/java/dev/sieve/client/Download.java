package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.folder.Root;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.Receiver;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transfer.Store;
import java.nio.file.Path;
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

    Download(ClientOptions options, List<String> paths, List<String> listed, boolean recursive) {
        this.options = options;
        this.paths = List.copyOf(paths);
        this.listed = NameList.copyOf(listed);
        this.recursive = recursive;
    }

    void run(ClientSession session, Store store, Tally tally, boolean withContent) throws SieveException {
        List<String> names = listed.isEmpty() ? paths : listed;
        for (int from = 0, to; from < names.size(); from = to) {
            int chars = 0;
            for (to = from;
                    to < names.size() && to - from < Request.Get.MAX_NAMES && chars < NAME_CHARS_PER_REQUEST;
                    to++) {
                chars += SieveClient.checked(names.get(to)).length();
            }
            List<String> some = names.subList(from, to);
            request(
                    session,
                    listed.isEmpty() ? some : paths,
                    listed.isEmpty() ? List.of() : some,
                    store,
                    tally,
                    withContent);
        }
    }

    private void request(
            ClientSession session,
            List<String> somePaths,
            List<String> someListed,
            Store store,
            Tally tally,
            boolean withContent)
            throws SieveException {
        SendOptions sending = options.sending();
        Link link = session.link();
        Store guarded = new AskedFor(store, rootNames(somePaths, someListed), options.excludes());
        int plainChannels = withContent && session.offersClear() ? session.plainChannels() : 0;
        if (withContent && options.allowClear() && !session.offersClear()) {
            tally.onNote("the server marks nothing as public, so everything comes over TLS");
        }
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
                sending.bytesPerSecond()));
        new Receiver(link, guarded, tally, tally.meter()).run();
    }

    private static Set<String> rootNames(List<String> paths, List<String> listed) throws SieveException {
        Set<String> names = new HashSet<>();
        for (String path : paths) {
            Root root = Root.served(Path.of(""), path);
            if (listed.isEmpty()) names.add(root.name());
            for (String line : listed) names.add(root.listed(line).name());
        }
        return names;
    }
}
