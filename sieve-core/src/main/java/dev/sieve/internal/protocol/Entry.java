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
public record Entry(Kind kind, String name, long size, Attributes attributes, String target, byte[] digest) {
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

    static Entry read(WireReader in) throws SieveException {
        return new Entry(
                in.choice("kind of entry", KINDS),
                in.name("name"),
                in.number("size", Protocol.MAX_FILE_BYTES),
                Attributes.read(in),
                in.name("link target"),
                in.bytes("digest", Protocol.DIGEST_BYTES));
    }

    void write(WireWriter out) {
        attributes.write(out.choice(kind, KINDS).name(name).number(size));
        out.name(target).bytes(digest);
    }

    public boolean hasContent() {
        return kind == Kind.FILE || kind == Kind.STREAM;
    }

    /** Returns what it counts towards {@link Protocol#MAX_PENDING_NAME_CHARS}. */
    public int nameChars() {
        return name.length() + target.length();
    }
}
