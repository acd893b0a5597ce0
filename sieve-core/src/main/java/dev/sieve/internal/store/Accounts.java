package dev.sieve.internal.store;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.sieve.internal.meta.Extras.Account;
import dev.sieve.internal.meta.ExtrasFormat;
import dev.sieve.internal.os.Platform;
import dev.sieve.internal.text.RawText;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** This machine's users or groups, through the C library and so from LDAP too. One request remembers the answers. */
final class Accounts {
    private static final int MAX_REMEMBERED = 4096;
    private static final int ERANGE = 34;

    /** The entry of a group lists all its members. */
    private static final int MAX_ENTRY_BYTES = 16 << 20;

    // The structures passwd and group both start with two strings and the id.
    private static final int STRUCTURE_BYTES = 64;
    private static final int ID_AT = 16;

    private interface LookUp {
        int into(Pointer entry, Pointer buffer, long bytes, long[] result);
    }

    private final boolean groups;
    private final Map<Integer, Account> byId = new ConcurrentHashMap<>();
    private final Map<String, Account> byName = new ConcurrentHashMap<>();

    Accounts(boolean groups) {
        this.groups = groups;
    }

    static boolean isRoot() {
        return Calls.BOUND && Calls.USER == 0;
    }

    /** Says whether this process may give its own files to a group. */
    static boolean isMemberOf(int group) {
        return Calls.BOUND && Arrays.binarySearch(Calls.GROUPS, group) >= 0;
    }

    /** Returns the account with its name. As in rsync, id 0 goes by its number everywhere. */
    Account named(int id) {
        if (id == 0 || !Calls.BOUND) return new Account(id, "");
        if (byId.size() > MAX_REMEMBERED) byId.clear();
        return byId.computeIfAbsent(id, same -> {
            Account found = find((entry, buffer, bytes, result) -> groups
                    ? Calls.getgrgid_r(id, entry, buffer, bytes, result)
                    : Calls.getpwuid_r(id, entry, buffer, bytes, result));
            return new Account(id, found.name());
        });
    }

    /** Returns the id that an account from another machine has here: that of its name, or else its own. */
    int idOf(Account account) {
        if (account.id() == 0 || account.name().isEmpty() || !Calls.BOUND) return account.id();
        if (byName.size() > MAX_REMEMBERED) byName.clear();
        Account found = byName.computeIfAbsent(
                account.name(),
                name -> find((entry, buffer, bytes, result) -> groups
                        ? Calls.getgrnam_r(Linux.string(name), entry, buffer, bytes, result)
                        : Calls.getpwnam_r(Linux.string(name), entry, buffer, bytes, result)));
        return found.id() == Account.NONE.id() ? account.id() : found.id();
    }

    private static Account find(LookUp lookUp) {
        for (int bytes = 4096; bytes <= MAX_ENTRY_BYTES; bytes *= 4) {
            try (Memory entry = new Memory(STRUCTURE_BYTES);
                    Memory buffer = new Memory(bytes)) {
                long[] result = new long[1];
                if (lookUp.into(entry, buffer, bytes, result) == ERANGE) continue;
                if (result[0] == 0) break;
                Pointer name = entry.getPointer(0);
                int length = (int) name.indexOf(0, (byte) 0);
                if (length > ExtrasFormat.MAX_NAME_BYTES) break;
                return new Account(entry.getInt(ID_AT), RawText.decode(name.getByteArray(0, length)));
            }
        }
        return Account.NONE;
    }

    private static final class Calls {
        static final boolean BOUND = Platform.bind(Calls.class, List.of("c"));
        static final int USER = BOUND ? geteuid() : -1;
        static final int[] GROUPS = BOUND ? ownGroups() : new int[0];

        private static int[] ownGroups() {
            int[] ids = new int[getgroups(0, new int[1]) + 1];
            Arrays.fill(ids, getegid());
            getgroups(ids.length - 1, ids);
            Arrays.sort(ids);
            return ids;
        }

        static native int geteuid();

        static native int getegid();

        static native int getgroups(int size, int[] ids);

        static native int getpwuid_r(int id, Pointer entry, Pointer buffer, long bytes, long[] result);

        static native int getgrgid_r(int id, Pointer entry, Pointer buffer, long bytes, long[] result);

        static native int getpwnam_r(byte[] name, Pointer entry, Pointer buffer, long bytes, long[] result);

        static native int getgrnam_r(byte[] name, Pointer entry, Pointer buffer, long bytes, long[] result);
    }
}
