package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Extras.AclEntry;
import dev.sieve.internal.meta.Extras.Xattr;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entry on a Linux disk, with its attributes and its record. It lasts for one look or one change. */
final class StoredEntry {
    private static final Set<Aspect> ALL = Aspect.fromBits(Aspect.ALL_BITS);

    final FileInfo stat;
    final Xattrs xattrs;

    /** Whether it is the served folder itself, or a client's own folder. */
    final boolean isTop;

    private final Keeper keeper;
    private final LinuxDirectory folder;
    private final String last;

    /** Takes the name that the entry has or is about to get, and what the system says of it. */
    StoredEntry(Keeper keeper, LinuxDirectory folder, String name, FileInfo stat, Xattrs xattrs) {
        this.keeper = keeper;
        this.folder = folder;
        this.stat = stat;
        this.xattrs = xattrs;
        last = Names.last(name);
        isTop = name.isEmpty();
    }

    /** Returns an entry for reading only. It may have been described as the device that it stands for. */
    static StoredEntry named(Keeper keeper, LinuxDirectory folder, String name, FileInfo found) throws IOException {
        String last = Folders.lastPart(name);
        FileInfo real = keeper.records && found.isSpecial() ? folder.stat(last) : null;
        return new StoredEntry(keeper, folder, name, real != null ? real : found, Xattrs.of(folder.descriptor, last));
    }

    /** Returns the extras that stat(2) shows, and knows of no ACL and no attribute. */
    static Extras ofStat(Keeper keeper, FileInfo stat) {
        FileInfo.Unix unix = requireNonNull(stat.unix());
        return new Extras(
                ALL,
                stat.metadata().mode() & Extras.SPECIAL_BITS,
                keeper.users.named(unix.user()),
                keeper.groups.named(unix.group()),
                unix.special(),
                List.of(),
                List.of(),
                List.of());
    }

    /** Linux allows user attributes only on these. */
    boolean takesUserXattrs() {
        return stat.isFile() || stat.isFolder();
    }

    boolean hasAcl() throws IOException {
        return xattrs.get(PosixAcl.ACCESS) != null || (stat.isFolder() && xattrs.get(PosixAcl.DEFAULT) != null);
    }

    StoredRecord record() throws IOException {
        return StoredRecord.decode(recordBytes());
    }

    byte @Nullable [] recordBytes() throws IOException {
        if (!keeper.records) return null;
        try {
            return takesUserXattrs() ? xattrs.get(StoredRecord.OWN) : SideRecords.get(folder, last);
        } catch (AccessDeniedException notOurs) {
            return null; // Whatever is given a record is left readable.
        }
    }

    void setRecord(byte @Nullable [] record) throws IOException {
        if (takesUserXattrs()) xattrs.put(StoredRecord.OWN, record);
        else SideRecords.put(folder, last, record);
    }

    /** Returns the metadata that the entry's source had, as far as it is wanted. */
    FileInfo.Metadata read(Set<Aspect> wanted) throws IOException {
        StoredRecord record = record();
        Extras recorded = record.extras();
        int mode = record.modeFor(stat.metadata().mode());
        boolean acls = wanted.contains(Aspect.ACLS) && !stat.isLink();
        List<AclEntry> acl = acls ? PosixAcl.decode(xattrs.get(PosixAcl.ACCESS), keeper) : List.of();
        List<AclEntry> defaultAcl =
                acls && stat.isFolder() ? PosixAcl.decode(xattrs.get(PosixAcl.DEFAULT), keeper) : List.of();
        Extras extras = recorded.over(Extras.ofAcls(acl, defaultAcl).over(ofStat(keeper, stat)));
        extras = Extras.ofAcls(PosixAcl.withMode(extras.acl(), mode), extras.defaultAcl())
                .over(extras);
        if (wanted.contains(Aspect.XATTRS))
            extras = Extras.ofXattrs(readXattrs(recorded)).over(extras);
        return new FileInfo.Metadata(mode, stat.modified(), extras.only(wanted));
    }

    private List<Xattr> readXattrs(Extras recorded) throws IOException {
        Map<String, Xattr> sorted = new TreeMap<>(Xattr::compareNames);
        int bytes = 0;
        for (String name : xattrs.names()) {
            boolean shown = keeper.isOrdinary(name) || (keeper.isOnlyRead(name) && !recorded.has(Aspect.XATTRS));
            byte[] value = shown ? xattrs.get(name) : null;
            if (value == null) continue;
            bytes += value.length;
            if (bytes > Extras.MAX_WEIGHT) throw Extras.tooLarge();
            sorted.put(name, new Xattr(name, value));
        }
        for (Xattr xattr : recorded.xattrs()) sorted.put(xattr.name(), xattr);
        return new ArrayList<>(sorted.values());
    }
}
