package dev.sieve.internal.meta;

import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a file beside its content, permissions and time. A component means something only if its aspect is
 * known. So an empty list says "remove them" when it is known, and "leave them alone" when it is not.
 *
 * @param specialBits setuid, setgid and sticky, in their places in a mode
 * @param special what kind of special file it is, or null for any other file
 * @param acl empty if the permission bits say it all
 * @param defaultAcl what a folder hands down
 * @param xattrs sorted by name, without the ACLs
 */
public record Extras(
        Set<Aspect> known,
        int specialBits,
        Account user,
        Account group,
        @Nullable Special special,
        List<AclEntry> acl,
        List<AclEntry> defaultAcl,
        List<Xattr> xattrs) {
    public static final int SPECIAL_BITS = 07000;

    /** The limit on {@link #weight}. It leaves room for the longest attribute that Linux allows. */
    public static final int MAX_WEIGHT = 128 * 1024;

    /** An item takes about this much memory beside its text, and less on the wire. */
    private static final int ITEM_WEIGHT = 32;

    public static final Extras NONE =
            new Extras(Set.of(), 0, Account.NONE, Account.NONE, null, List.of(), List.of(), List.of());

    /** A user or a group. The name is empty if it is unknown, or if only the number is meant. */
    public record Account(int id, String name) {
        public static final Account NONE = new Account(-1, "");

        Account unnamed() {
            return new Account(id, "");
        }
    }

    /** A device, pipe or socket. The type is that of stat(2), and only a device has numbers. */
    public record Special(int type, int major, int minor) {
        public static final int PIPE = 0010000;
        public static final int CHARACTER_DEVICE = 0020000;
        public static final int BLOCK_DEVICE = 0060000;
        public static final int SOCKET = 0140000;

        public boolean isDevice() {
            return type == CHARACTER_DEVICE || type == BLOCK_DEVICE;
        }
    }

    /** One line of a POSIX ACL, with Linux's numbers for the tag. Only a named user or group has an account. */
    public record AclEntry(int tag, int permissions, Account account) {
        public static final int OWNER = 0x01;
        public static final int USER = 0x02;
        public static final int GROUP = 0x08;
        public static final int MASK = 0x10;
        public static final int OTHERS = 0x20;

        public static boolean isNamed(int tag) {
            return tag == USER || tag == GROUP;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Nobody changes the value, and equality looks inside it.
    public record Xattr(String name, byte[] value) {
        /** Orders names by their bytes. */
        public static int compareNames(String one, String other) {
            return Arrays.compareUnsigned(RawText.encode(one), RawText.encode(other));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Xattr xattr && name.equals(xattr.name) && Arrays.equals(value, xattr.value);
        }

        @Override
        public int hashCode() {
            return 31 * name.hashCode() + Arrays.hashCode(value);
        }

        /** A value may be a secret. */
        @Override
        public String toString() {
            return name;
        }
    }

    public boolean has(Aspect aspect) {
        return known.contains(aspect);
    }

    public boolean isEmpty() {
        return known.isEmpty();
    }

    /** Returns these extras with all aspects but some forgotten. */
    public Extras only(Set<Aspect> aspects) {
        int kept = Aspect.toBits(known) & Aspect.toBits(aspects);
        if (kept == Aspect.toBits(known)) return this;
        return new Extras(Aspect.fromBits(kept), specialBits, user, group, special, acl, defaultAcl, xattrs).over(NONE);
    }

    /** Returns these extras, and those of {@code others} for the aspects that are not known here. */
    public Extras over(Extras others) {
        return new Extras(
                Aspect.fromBits(Aspect.toBits(known) | Aspect.toBits(others.known)),
                (has(Aspect.SPECIAL_BITS) ? this : others).specialBits,
                (has(Aspect.OWNER) ? this : others).user,
                (has(Aspect.GROUP) ? this : others).group,
                (has(Aspect.DEVICES) ? this : others).special,
                (has(Aspect.ACLS) ? this : others).acl,
                (has(Aspect.ACLS) ? this : others).defaultAcl,
                (has(Aspect.XATTRS) ? this : others).xattrs);
    }

    public static Extras ofAcls(List<AclEntry> acl, List<AclEntry> defaultAcl) {
        return new Extras(Set.of(Aspect.ACLS), 0, Account.NONE, Account.NONE, null, acl, defaultAcl, List.of());
    }

    public static Extras ofXattrs(List<Xattr> xattrs) {
        return new Extras(Set.of(Aspect.XATTRS), 0, Account.NONE, Account.NONE, null, List.of(), List.of(), xattrs);
    }

    /** Returns the same users and groups by their numbers alone. */
    public Extras withoutNames() {
        return new Extras(
                known,
                specialBits,
                user.unnamed(),
                group.unnamed(),
                special,
                unnamed(acl),
                unnamed(defaultAcl),
                xattrs);
    }

    private static List<AclEntry> unnamed(List<AclEntry> acl) {
        List<AclEntry> unnamed = new ArrayList<>();
        for (AclEntry entry : acl)
            unnamed.add(new AclEntry(
                    entry.tag(), entry.permissions(), entry.account().unnamed()));
        return unnamed;
    }

    /** Returns at least as many bytes as the names and lists take when they are encoded. */
    public int weight() {
        int chars = user.name().length() + group.name().length();
        int valueBytes = 0;
        for (AclEntry entry : acl) chars += entry.account().name().length();
        for (AclEntry entry : defaultAcl) chars += entry.account().name().length();
        for (Xattr xattr : xattrs) {
            chars += xattr.name().length();
            valueBytes += xattr.value().length;
        }
        return 3 * chars + valueBytes + ITEM_WEIGHT * (acl.size() + defaultAcl.size() + xattrs.size());
    }

    public static IOException tooLarge() {
        return new IOException("its ACLs and extended attributes are over 128 KiB; exclude it, or leave out -X");
    }
}
