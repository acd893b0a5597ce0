package dev.sieve.internal.meta;

import dev.sieve.internal.meta.Extras.Account;
import dev.sieve.internal.meta.Extras.AclEntry;
import dev.sieve.internal.meta.Extras.Special;
import dev.sieve.internal.meta.Extras.Xattr;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Extras as bytes, both in an offer and in the record that a server keeps. docs/metadata.md gives the layout. */
public final class ExtrasFormat {
    public static final int MAX_NAME_BYTES = 255;
    public static final int MAX_VALUE_BYTES = 65536;

    /** More than the fields that {@link Extras#weight} does not count can take. */
    private static final int FIXED_BYTES = 64;

    private static final int SPECIAL_BITS_SHIFT = 9;
    private static final int TYPE_SHIFT = 12;

    private ExtrasFormat() {}

    public static byte[] encode(Extras extras) {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + extras.weight());
        out.put((byte) Aspect.toBits(extras.known()));
        if (extras.has(Aspect.SPECIAL_BITS)) out.put((byte) (extras.specialBits() >> SPECIAL_BITS_SHIFT));
        if (extras.has(Aspect.OWNER)) write(extras.user(), out);
        if (extras.has(Aspect.GROUP)) write(extras.group(), out);
        if (extras.has(Aspect.DEVICES)) write(extras.special(), out);
        if (extras.has(Aspect.ACLS)) {
            writeAcl(extras.acl(), out);
            writeAcl(extras.defaultAcl(), out);
        }
        if (extras.has(Aspect.XATTRS)) writeXattrs(extras.xattrs(), out);
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Reads all that remains in the buffer, and throws if that is not well formed or is over a limit. */
    public static Extras decode(ByteBuffer in) throws IOException {
        try {
            Set<Aspect> known = Aspect.fromBits(small(in, Aspect.ALL_BITS));
            Extras extras = new Extras(
                    known,
                    known.contains(Aspect.SPECIAL_BITS) ? small(in, 7) << SPECIAL_BITS_SHIFT : 0,
                    known.contains(Aspect.OWNER) ? readAccount(in) : Account.NONE,
                    known.contains(Aspect.GROUP) ? readAccount(in) : Account.NONE,
                    known.contains(Aspect.DEVICES) ? readSpecial(in) : null,
                    known.contains(Aspect.ACLS) ? readAcl(in) : List.of(),
                    known.contains(Aspect.ACLS) ? readAcl(in) : List.of(),
                    known.contains(Aspect.XATTRS) ? readXattrs(in) : List.of());
            require(!in.hasRemaining() && extras.weight() <= Extras.MAX_WEIGHT);
            return extras;
        } catch (BufferUnderflowException e) {
            throw new IOException("the metadata is cut short", e);
        }
    }

    private static void write(Account account, ByteBuffer out) {
        writeName(account.name(), out.putInt(account.id()));
    }

    /** To chown(2), an id of all ones means "no change", so no file has it. */
    private static Account readAccount(ByteBuffer in) throws IOException {
        int id = in.getInt();
        require(id != Account.NONE.id());
        return new Account(id, readName(in));
    }

    private static void write(@Nullable Special special, ByteBuffer out) {
        out.put((byte) (special == null ? 0 : special.type() >> TYPE_SHIFT));
        if (special != null) out.putInt(special.major()).putInt(special.minor());
    }

    private static @Nullable Special readSpecial(ByteBuffer in) throws IOException {
        int type = small(in, 15) << TYPE_SHIFT;
        if (type == 0) return null;
        Special special = new Special(type, in.getInt(), in.getInt());
        boolean plain = (type == Special.PIPE || type == Special.SOCKET) && (special.major() | special.minor()) == 0;
        require(special.isDevice() || plain);
        return special;
    }

    private static void writeAcl(List<AclEntry> acl, ByteBuffer out) {
        out.putChar((char) acl.size());
        for (AclEntry entry : acl) {
            out.put((byte) entry.tag()).put((byte) entry.permissions());
            if (AclEntry.isNamed(entry.tag())) write(entry.account(), out);
        }
    }

    private static List<AclEntry> readAcl(ByteBuffer in) throws IOException {
        List<AclEntry> acl = new ArrayList<>();
        for (int left = in.getChar(); left > 0; left--) {
            int tag = small(in, AclEntry.OTHERS);
            require(Integer.bitCount(tag) == 1);
            acl.add(new AclEntry(tag, small(in, 7), AclEntry.isNamed(tag) ? readAccount(in) : Account.NONE));
        }
        return acl;
    }

    private static void writeXattrs(List<Xattr> xattrs, ByteBuffer out) {
        out.putChar((char) xattrs.size());
        for (Xattr xattr : xattrs) {
            writeName(xattr.name(), out);
            out.putInt(xattr.value().length).put(xattr.value());
        }
    }

    private static List<Xattr> readXattrs(ByteBuffer in) throws IOException {
        List<Xattr> xattrs = new ArrayList<>();
        String last = "";
        for (int left = in.getChar(); left > 0; left--) {
            String name = readName(in);
            int length = in.getInt();
            require(Xattr.compareNames(last, name) < 0 && length >= 0 && length <= MAX_VALUE_BYTES);
            xattrs.add(new Xattr(name, readBytes(in, length)));
            last = name;
        }
        return xattrs;
    }

    private static void writeName(String name, ByteBuffer out) {
        byte[] bytes = RawText.encode(name);
        out.put((byte) bytes.length).put(bytes);
    }

    /** A NUL would end the name early in a system call, after it had passed for another. */
    private static String readName(ByteBuffer in) throws IOException {
        String name = RawText.decode(readBytes(in, small(in, MAX_NAME_BYTES)));
        require(name.indexOf('\0') < 0);
        return name;
    }

    private static byte[] readBytes(ByteBuffer in, int length) throws IOException {
        require(length <= in.remaining());
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static int small(ByteBuffer in, int max) throws IOException {
        int value = Byte.toUnsignedInt(in.get());
        require(value <= max);
        return value;
    }

    private static void require(boolean wellFormed) throws IOException {
        if (!wellFormed) throw new IOException("the metadata is malformed or too large");
    }
}
