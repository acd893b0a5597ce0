package dev.sieve.internal.meta;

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
    public record AclEntry(int tag, int permissions, Account account) {}

    @SuppressWarnings("ArrayRecordComponent") // Nobody changes the value, and equality looks inside it.
    public record Xattr(String name, byte[] value) {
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

    /** Returns about how many bytes the names and lists take. */
    public int weight() {
        int weight = user.name().length() + group.name().length();
        for (AclEntry entry : acl)
            weight += ITEM_WEIGHT + entry.account().name().length();
        for (AclEntry entry : defaultAcl)
            weight += ITEM_WEIGHT + entry.account().name().length();
        for (Xattr xattr : xattrs) weight += ITEM_WEIGHT + xattr.name().length() + xattr.value().length;
        return weight;
    }
}
