package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.Split;
import java.util.List;

/** What a client asks of a server. One request runs at a time, and a session may carry any number. */
public sealed interface Request extends Message {
    /**
     * The client will send entries.
     *
     * @param path where they go, within the served folder
     * @param single whether a lone file may take {@code path} as its name
     */
    record Put(String path, boolean single, boolean dryRun, MirrorRules mirror) implements Request {
        public Put(String path, boolean single, boolean dryRun) {
            this(path, single, dryRun, MirrorRules.NONE);
        }

        static Put read(WireReader in) throws SieveException {
            return new Put(in.name("path"), in.flag("single"), in.flag("dry run"), MirrorRules.read(in));
        }

        @Override
        public void write(WireWriter out) {
            mirror.write(out.name(path).flag(single).flag(dryRun));
        }

        @Override
        public FrameType type() {
            return FrameType.PUT;
        }
    }

    /**
     * The server is to send entries, over the channels that have joined.
     *
     * @param paths within the served folder; a trailing slash asks for a folder's contents
     * @param listed if not empty, the names to take from the one folder in {@code paths}, keeping their folders
     * @param bytesPerSecond the limit on the rate, or 0
     */
    record Get(
            List<String> paths,
            List<String> listed,
            List<String> excludes,
            boolean recursive,
            boolean checksum,
            boolean compress,
            Split split,
            int secureChannels,
            int plainChannels,
            long bytesPerSecond,
            SenderRules rules)
            implements Request {
        public static final int MAX_NAMES = 4096;

        private static final List<Split> SPLITS =
                List.of(Split.ES, Split.SS, Split.BFS, Split.BES, Split.BSS, Split.ADAPTIVE);

        static Get read(WireReader in) throws SieveException {
            return new Get(
                    names(in, "paths"),
                    names(in, "listed names"),
                    names(in, "excludes"),
                    in.flag("recursive"),
                    in.flag("checksum"),
                    in.flag("compress"),
                    in.choice("split", SPLITS),
                    1 + in.count("further TLS channels", Protocol.MAX_CHANNELS - 1),
                    in.count("plain channels", Protocol.MAX_CHANNELS),
                    in.number("rate", Long.MAX_VALUE),
                    SenderRules.read(in));
        }

        @Override
        public void write(WireWriter out) {
            for (List<String> names : List.of(paths, listed, excludes)) {
                out.number(names.size());
                for (String name : names) out.name(name);
            }
            out.flag(recursive).flag(checksum).flag(compress).choice(split, SPLITS);
            out.number(secureChannels - 1).number(plainChannels).number(bytesPerSecond);
            rules.write(out);
        }

        private static List<String> names(WireReader in, String field) throws SieveException {
            return in.list(field, MAX_NAMES, each -> each.name(field));
        }

        @Override
        public FrameType type() {
            return FrameType.GET;
        }
    }
}
