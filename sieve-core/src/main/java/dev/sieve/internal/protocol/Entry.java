package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;

/**
 * Something that a sender offers. Entries are numbered from 0 within a request.
 *
 * @param name parts joined by {@code /}; empty only for the folder whose contents are sent. Not yet checked.
 * @param size of a file, and otherwise 0
 * @param target of a link, and otherwise empty
 * @param digest of a file that is to be compared by content, and otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are passed on, never compared.
public record Entry(
        Kind kind, String name, long size, Attributes attributes, String target, byte[] digest, Identity identity) {
    /**
     * What shows that the source and the destination overlap. Each number is 0 if there is none.
     *
     * @param self stands for the entry's machine, device and inode
     * @param root does so for the source folder in which the entry was found
     * @param probe names an empty file that lies in a source folder above the entry until the entry is answered
     */
    public record Identity(long self, long root, long probe) {
        public static final Identity UNKNOWN = new Identity(0, 0, 0);

        static Identity read(WireReader in) throws SieveException {
            if (!in.has(Feature.IDENTITY)) return UNKNOWN;
            return new Identity(
                    in.number("identity", Long.MAX_VALUE),
                    in.number("root's identity", Long.MAX_VALUE),
                    in.number("probe", Long.MAX_VALUE));
        }

        void write(WireWriter out) {
            if (out.has(Feature.IDENTITY)) out.number(self).number(root).number(probe);
        }
    }

    public enum Kind {
        FILE,
        /** A file whose length is unknown and which cannot be read twice: never skipped, never resumed. */
        STREAM,
        FOLDER,
        LINK
    }

    private static final List<Kind> KINDS = List.of(Kind.FILE, Kind.STREAM, Kind.FOLDER, Kind.LINK);

    public Entry(Kind kind, String name, long size, Attributes attributes, String target) {
        this(kind, name, size, attributes, target, new byte[0]);
    }

    public Entry(Kind kind, String name, long size, Attributes attributes, String target, byte[] digest) {
        this(kind, name, size, attributes, target, digest, Identity.UNKNOWN);
    }

    public Entry with(Identity known) {
        return new Entry(kind, name, size, attributes, target, digest, known);
    }

    public Entry withName(java.util.function.UnaryOperator<String> change) {
        return new Entry(kind, change.apply(name), size, attributes, target, digest, identity);
    }

    static Entry read(WireReader in) throws SieveException {
        return new Entry(
                in.choice("kind of entry", KINDS),
                in.name("name"),
                in.number("size", Protocol.MAX_FILE_BYTES),
                Attributes.read(in),
                in.name("link target"),
                in.bytes("digest", Protocol.DIGEST_BYTES),
                Identity.read(in));
    }

    void write(WireWriter out) {
        attributes.write(out.choice(kind, KINDS).name(name).number(size));
        identity.write(out.name(target).bytes(digest));
    }

    public boolean hasContent() {
        return kind == Kind.FILE || kind == Kind.STREAM;
    }

    /** Returns what it counts towards {@link Protocol#MAX_PENDING_NAME_CHARS}. */
    public int nameChars() {
        return name.length() + target.length();
    }
}
