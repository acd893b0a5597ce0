package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras.Account;
import dev.sieve.internal.meta.Extras.AclEntry;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An ACL as the extended attribute in which Linux shows it, as laid out in {@code linux/posix_acl_xattr.h}. */
final class PosixAcl {
    static final String ACCESS = "system.posix_acl_access";
    static final String DEFAULT = "system.posix_acl_default";

    private static final int VERSION = 2;
    private static final int ENTRY_BYTES = 8;

    private PosixAcl() {}

    static List<AclEntry> decode(byte @Nullable [] value, Keeper keeper) {
        if (value == null) return List.of();
        ByteBuffer in = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).position(Integer.BYTES);
        List<AclEntry> acl = new ArrayList<>();
        while (in.remaining() >= ENTRY_BYTES) {
            int tag = in.getChar();
            int permissions = in.getChar();
            int id = in.getInt();
            acl.add(new AclEntry(
                    tag,
                    permissions,
                    AclEntry.isNamed(tag) ? accounts(tag, keeper).named(id) : Account.NONE));
        }
        return acl;
    }

    /** Returns null for no ACL. Two accounts that become one here get only the rights that both had. */
    static byte @Nullable [] encode(List<AclEntry> acl, Keeper keeper) {
        if (acl.isEmpty()) return null;
        Map<Long, Integer> sorted = new TreeMap<>();
        for (AclEntry entry : acl) {
            long id = Integer.toUnsignedLong(accounts(entry.tag(), keeper).idOf(entry.account()));
            sorted.merge(((long) entry.tag() << Integer.SIZE) | id, entry.permissions(), (one, other) -> one & other);
        }
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + ENTRY_BYTES * sorted.size());
        out.order(ByteOrder.LITTLE_ENDIAN).putInt(VERSION);
        sorted.forEach((key, permissions) -> out.putChar((char) (key >>> Integer.SIZE))
                .putChar((char) permissions.intValue())
                .putInt(key.intValue()));
        return out.array();
    }

    /** Returns the ACL as chmod(2) would leave it. Three of its entries are the permission bits. */
    static List<AclEntry> withMode(List<AclEntry> acl, int mode) {
        List<AclEntry> changed = new ArrayList<>();
        for (AclEntry entry : acl) {
            int permissions = switch (entry.tag()) {
                case AclEntry.OWNER -> mode >> 6;
                case AclEntry.MASK -> mode >> 3;
                case AclEntry.OTHERS -> mode;
                default -> entry.permissions();
            };
            changed.add(new AclEntry(entry.tag(), permissions & 7, entry.account()));
        }
        return changed;
    }

    private static Accounts accounts(int tag, Keeper keeper) {
        return tag == AclEntry.GROUP ? keeper.groups : keeper.users;
    }
}
