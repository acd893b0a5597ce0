package dev.sieve.internal.store;

import static dev.sieve.internal.store.DiskUpload.PEER_BITS;
import static java.util.Objects.requireNonNull;

import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Extras.Account;
import dev.sieve.internal.meta.Extras.Xattr;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes that give an entry a mode and extras: what is applied to it, and what is only recorded. */
final class MetadataPlan {
    private static final int UNCHANGED = -1;
    private static final int OWNER_READ = 0400;
    private static final int OWNER_READ_WRITE = 0600;

    /** The system removes this attribute when a file changes its owner. */
    static final String CAPABILITY = "security.capability";

    /** Every file has this where SELinux runs, and it cannot be removed. */
    private static final String LABEL = "security.selinux";

    private final Keeper keeper;
    private final StoredEntry entry;
    private final FileInfo stat;
    private final Extras extras;

    /** Whether even the permissions are only recorded: those of the served folder, and of a device's stand-in. */
    private final boolean onlyRecorded;

    private final Set<Aspect> recorded = EnumSet.noneOf(Aspect.class);
    private final List<Xattr> recordedXattrs = new ArrayList<>();

    /** The attributes to set, or to remove if the value is null. */
    private final Map<String, byte @Nullable []> xattrs = new LinkedHashMap<>();

    private final int user;
    private final int group;
    private final int mode;
    private final byte @Nullable [] record;
    private final boolean newRecord;

    MetadataPlan(Keeper keeper, StoredEntry entry, FileInfo.Metadata wanted) throws IOException {
        this.keeper = keeper;
        this.entry = entry;
        stat = entry.stat;
        extras = wanted.extras();
        boolean standIn = stat.isFile() && extras.special() != null;
        onlyRecorded = standIn || (entry.isTop && !keeper.applies);
        if (standIn) recorded.add(Aspect.DEVICES);
        FileInfo.Unix unix = requireNonNull(stat.unix());
        user = planAccount(Aspect.OWNER, extras.user(), unix.user(), keeper.users);
        group = planAccount(Aspect.GROUP, extras.group(), unix.group(), keeper.groups);
        int permissions = standIn ? StoredRecord.STAND_IN_MODE : permissionsFor(wanted.mode() & PEER_BITS);
        mode = permissions | planSpecialBits(permissions);
        if (extras.has(Aspect.XATTRS)) planXattrs();
        if (extras.has(Aspect.ACLS) && !stat.isLink()) planAcls();

        byte[] old = entry.recordBytes();
        record = keeper.records ? recordAfter(old, stat.isLink() ? permissions : wanted.mode() & PEER_BITS) : null;
        newRecord = !Arrays.equals(old, record);
    }

    /** Returns the id to set. Like rsync, a user who is not root sets no owner, and only groups that the user is in. */
    private int planAccount(Aspect aspect, Account wanted, int present, Accounts accounts) {
        if (!extras.has(aspect)) return UNCHANGED;
        if (!keeper.applies || onlyRecorded) {
            boolean same = wanted.id() == present
                    && (wanted.name().isEmpty()
                            || wanted.name().equals(accounts.named(present).name()));
            if (!same) recorded.add(aspect);
            return UNCHANGED;
        }
        int id = accounts.idOf(wanted);
        boolean allowed = Accounts.isRoot() || (aspect == Aspect.GROUP && Accounts.isMemberOf(id));
        return allowed && id != present ? id : UNCHANGED;
    }

    /** A receiver that is not root must still be able to enter a folder, and a server to read what it holds. */
    private int permissionsFor(int wanted) {
        if (onlyRecorded || stat.isLink()) return stat.metadata().mode() & PEER_BITS;
        if (Accounts.isRoot()) return wanted;
        if (stat.isFolder()) return wanted | FolderUpload.OWNER_LIST;
        return keeper.records && stat.isFile() ? wanted | OWNER_READ : wanted;
    }

    /** Bits that are not the peer's to set stay, unless a file gets other permissions or another owner. */
    private int planSpecialBits(int permissions) {
        if (stat.isLink()) return 0;
        boolean known = extras.has(Aspect.SPECIAL_BITS);
        if (known && keeper.applies && !onlyRecorded) return extras.specialBits();
        int present = stat.metadata().mode();
        boolean stay = stat.isFolder() || ((present & PEER_BITS) == permissions && !changesOwner());
        int bits = stay ? present & Extras.SPECIAL_BITS : 0;
        if (known && bits != extras.specialBits()) recorded.add(Aspect.SPECIAL_BITS);
        return bits;
    }

    private void planXattrs() throws IOException {
        for (String name : entry.xattrs.names()) {
            if (isApplied(name) && !name.equals(LABEL)) xattrs.put(name, null);
            if (keeper.isOnlyRead(name)) recorded.add(Aspect.XATTRS); // The record then hides it.
        }
        for (Xattr xattr : extras.xattrs()) {
            String name = xattr.name();
            if (!isApplied(name)) {
                recordedXattrs.add(xattr);
                recorded.add(Aspect.XATTRS);
            } else if (changesOwner() && name.equals(CAPABILITY)) {
                xattrs.put(name, xattr.value());
            } else {
                planXattr(name, xattr.value());
            }
        }
    }

    private boolean isApplied(String xattr) {
        return !onlyRecorded && keeper.isOrdinary(xattr) && (entry.takesUserXattrs() || !xattr.startsWith("user."));
    }

    private void planXattr(String name, byte @Nullable [] value) throws IOException {
        if (Arrays.equals(entry.xattrs.get(name), value)) xattrs.remove(name);
        else xattrs.put(name, value);
    }

    /**
     * An ACL that is applied keeps only numbers. They would give rights to this machine's users, and come back under
     * their names. So a server records the ACL, and records the lack of one where the entry has inherited one here.
     */
    private void planAcls() throws IOException {
        if (!keeper.applies || onlyRecorded) {
            if (!extras.acl().isEmpty() || !extras.defaultAcl().isEmpty() || entry.hasAcl()) recorded.add(Aspect.ACLS);
            return;
        }
        if (stat.isFolder()) planXattr(PosixAcl.DEFAULT, PosixAcl.encode(extras.defaultAcl(), keeper));
        // This comes last, because it also sets the permissions, which may forbid further changes.
        planXattr(PosixAcl.ACCESS, PosixAcl.encode(PosixAcl.withMode(extras.acl(), mode), keeper));
    }

    /** What the old record says of aspects that are not known now is left as it is. */
    private byte @Nullable [] recordAfter(byte @Nullable [] old, int trueMode) throws IOException {
        Set<Aspect> unknown = Aspect.fromBits(~Aspect.toBits(extras.known()));
        Extras kept = StoredRecord.decode(old).extras().only(unknown);
        Extras added = Extras.ofXattrs(recordedXattrs).over(extras).only(recorded);
        return new StoredRecord(mode & PEER_BITS, trueMode, added.over(kept)).encode();
    }

    private boolean changesOwner() {
        return user != UNCHANGED || group != UNCHANGED;
    }

    boolean isEmpty() {
        return !changesOwner()
                && !newRecord
                && xattrs.isEmpty()
                && mode == stat.metadata().mode();
    }

    /** Makes the changes through the entry's descriptor. What the system refuses becomes the upload's warning. */
    void apply(Descriptor file, DiskUpload upload) throws IOException {
        if (isEmpty()) return;
        int present = stat.metadata().mode();
        // Setting a user attribute takes the right to write.
        boolean unlock = (newRecord || !xattrs.isEmpty())
                && entry.takesUserXattrs()
                && (present & OWNER_READ_WRITE) != OWNER_READ_WRITE
                && !Accounts.isRoot();
        if (unlock) upload.setOrWarn("mode", () -> chmod(file, present | OWNER_READ_WRITE));
        boolean owned = !changesOwner() || upload.setOrWarn("owner", () -> Linux.chown(file.number, user, group));
        if (newRecord) upload.setOrWarn("record of owner and mode", () -> entry.setRecord(record));
        for (Map.Entry<String, byte @Nullable []> xattr : xattrs.entrySet()) {
            String what = xattr.getKey().startsWith("system.") ? "ACL" : "attribute " + xattr.getKey();
            upload.setOrWarn(what, () -> entry.xattrs.put(xattr.getKey(), xattr.getValue()));
        }
        // A program must not run as root because it could not be given to its owner.
        int safe = owned || stat.isFolder() ? mode : mode & PEER_BITS;
        boolean disturbed = unlock || changesOwner() || xattrs.containsKey(PosixAcl.ACCESS);
        if (!stat.isLink() && (disturbed || safe != present)) upload.setOrWarn("mode", () -> chmod(file, safe));
    }

    private static void chmod(Descriptor file, int mode) throws IOException {
        Linux.check(Linux.chmod(Linux.string(file.path()), mode), Directory.SELF);
    }
}
