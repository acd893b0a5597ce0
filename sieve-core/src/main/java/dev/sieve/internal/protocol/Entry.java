package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.ExtrasFormat;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Something that a sender offers. Entries are numbered from 0 within a request.
 *
 * @param name parts joined by {@code /}; empty only for the folder whose contents are sent. Not yet checked.
 * @param size of a file, and otherwise 0
 * @param target of a link, and otherwise empty
 * @param digest of a file that is to be compared by content, and otherwise empty
 * @param firstName of a file that has several names, and otherwise empty. It may be this entry's own. Not yet checked.
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are passed on, never compared.
public record Entry(
        Kind kind,
        String name,
        long size,
        Attributes attributes,
        String target,
        byte[] digest,
        Identity identity,
        Extras extras,
        String firstName) {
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
        LINK,
        /** A device, pipe or socket. */
        SPECIAL
    }

    private static final List<Kind> KINDS = List.of(Kind.FILE, Kind.STREAM, Kind.FOLDER, Kind.LINK, Kind.SPECIAL);

    /** The fields that {@link Extras#weight} leaves out take less than the margin. */
    private static final int MAX_EXTRAS_BYTES = Extras.MAX_WEIGHT + 64;

    public Entry(Kind kind, String name, long size, Attributes attributes, String target) {
        this(kind, name, size, attributes, target, new byte[0]);
    }

    public Entry(Kind kind, String name, long size, Attributes attributes, String target, byte[] digest) {
        this(kind, name, size, attributes, target, digest, Identity.UNKNOWN, Extras.NONE, "");
    }

    public Entry with(Identity known) {
        return new Entry(kind, name, size, attributes, target, digest, known, extras, firstName);
    }

    public Entry with(Attributes whole, Extras more, String first) {
        return new Entry(kind, name, size, whole, target, digest, identity, more, first);
    }

    public Entry withTarget(String other) {
        return new Entry(kind, name, size, attributes, other, digest, identity, extras, firstName);
    }

    /** Returns the entry under another name. The first name of a hard link changes in the same way. */
    public Entry withName(UnaryOperator<String> change) {
        String first = firstName.isEmpty() ? "" : change.apply(firstName);
        return new Entry(kind, change.apply(name), size, attributes, target, digest, identity, extras, first);
    }

    static Entry read(WireReader in) throws SieveException {
        Entry entry = new Entry(
                in.choice("kind of entry", KINDS),
                in.name("name"),
                in.number("size", Protocol.MAX_FILE_BYTES),
                Attributes.read(in),
                in.name("link target"),
                in.bytes("digest", Protocol.DIGEST_BYTES),
                Identity.read(in),
                readExtras(in),
                in.has(Feature.METADATA) ? in.name("first name") : "");
        if ((entry.kind == Kind.SPECIAL) != (entry.extras.special() != null))
            throw Faults.violation("the kind of an entry contradicts its metadata");
        if (!entry.firstName.isEmpty() && (entry.kind == Kind.FOLDER || entry.kind == Kind.STREAM))
            throw Faults.violation("a folder or a stream is offered as a hard link");
        return entry;
    }

    private static Extras readExtras(WireReader in) throws SieveException {
        byte[] bytes = in.has(Feature.METADATA) ? in.bytes("metadata", MAX_EXTRAS_BYTES) : new byte[0];
        try {
            return bytes.length == 0 ? Extras.NONE : ExtrasFormat.decode(ByteBuffer.wrap(bytes));
        } catch (IOException e) {
            throw Faults.violation(Causes.of(e));
        }
    }

    void write(WireWriter out) {
        attributes.write(out.choice(kind, KINDS).name(name).number(size));
        identity.write(out.name(target).bytes(digest));
        if (out.has(Feature.METADATA))
            out.bytes(extras.isEmpty() ? new byte[0] : ExtrasFormat.encode(extras))
                    .name(firstName);
    }

    /** Says whether it is one more name of a file that was offered before. */
    public boolean isLaterName() {
        return !firstName.isEmpty() && !firstName.equals(name);
    }

    public boolean hasContent() {
        return kind == Kind.FILE || kind == Kind.STREAM;
    }

    /** Returns what it counts towards {@link Protocol#MAX_PENDING_NAME_CHARS}. */
    public int nameChars() {
        return name.length() + target.length() + firstName.length() + (extras.isEmpty() ? 0 : extras.weight());
    }
}
