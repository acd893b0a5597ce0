package dev.sieve.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Preservation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the extras of one view of a disk. A user's own folder applies what the user may. A served folder puts into a
 * {@link StoredRecord} whatever would give a client power over this machine, unless it was told to apply owners.
 */
final class Keeper {
    private static final String ONLY_LINUX = "that needs Linux on x86-64 or ARM64";

    /** The magic numbers of FAT and exFAT. */
    private static final Set<Long> WITHOUT_HARD_LINKS = Set.of(0x4d44L, 0x2011bab0L);

    final Accounts users = new Accounts(false);
    final Accounts groups = new Accounts(true);
    final boolean records;
    final boolean applies;

    private final DiskRoot root;
    private final Folders folders;

    Keeper(DiskRoot root, Folders folders) {
        this.root = root;
        this.folders = folders;
        records = root.isServed();
        applies = root.appliesOwners();
    }

    boolean isPrivileged() {
        return applies && Accounts.isRoot();
    }

    /** Says whether an extended attribute is the file's own, to be read, set and removed as such. */
    boolean isOrdinary(String xattr) {
        if (xattr.startsWith("user.")) return !records || !StoredRecord.isReserved(xattr);
        return isPrivileged() && (xattr.startsWith("security.") || xattr.startsWith("trusted."));
    }

    /**
     * Says whether a sender reads an attribute although a receiver in its place would not set it. A folder that records
     * gets labels such as SELinux's from its own machine, and those are no part of a backup.
     */
    boolean isOnlyRead(String xattr) {
        if (isOrdinary(xattr)) return false;
        if (xattr.startsWith("security.")) return !records || xattr.equals(MetadataPlan.CAPABILITY);
        return xattr.startsWith("trusted.");
    }

    /** Implements {@link Backend#lacks}. */
    @Nullable
    String lacks(Aspect aspect, String name) throws IOException {
        root.preferDescriptors();
        try (Directory folder = folders.open(name)) {
            if (!(folder instanceof LinuxDirectory linux)) return aspect == Aspect.HARD_LINKS ? null : ONLY_LINUX;
            Xattrs xattrs = Xattrs.of(linux.descriptor);
            boolean able = switch (aspect) {
                case HARD_LINKS -> !WITHOUT_HARD_LINKS.contains(linux.fileSystemType());
                case ACLS -> xattrs.supports(applies ? PosixAcl.ACCESS : StoredRecord.OWN);
                case XATTRS -> xattrs.supports(StoredRecord.OWN);
                default -> applies || xattrs.supports(StoredRecord.OWN);
            };
            if (able) return null;
            boolean recorded = !applies && aspect.compareTo(Aspect.XATTRS) < 0;
            return recorded
                    ? "its file system has no extended attributes to record them in"
                    : "its file system has none";
        } catch (NoSuchFileException | ForbiddenNameException notYetAFolder) {
            if (name.isEmpty()) throw notYetAFolder;
            return lacks(aspect, Names.parent(name));
        }
    }

    /** Implements {@link Backend#describe}. */
    FileInfo describe(String name, FileInfo found, Preservation wanted) throws IOException {
        if (found.unix() == null) return found;
        root.preferDescriptors();
        try (Directory folder = folders.open(Names.parent(name))) {
            FileInfo.Metadata metadata;
            if (folder instanceof LinuxDirectory linux) {
                metadata = StoredEntry.named(this, linux, name, found).read(wanted.wanted());
            } else if (wanted.has(Aspect.ACLS) || wanted.has(Aspect.XATTRS)) {
                throw new SieveException(
                        SieveException.Kind.REFUSED,
                        "the sender cannot read ACLs or extended attributes, as " + ONLY_LINUX
                                + "; leave out -A and -X");
            } else {
                metadata = found.metadata().with(StoredEntry.ofStat(this, found).only(wanted.wanted()));
            }
            return found.with(
                    wanted.numericIds() ? metadata.with(metadata.extras().withoutNames()) : metadata);
        }
    }

    /** Says whether giving an entry this metadata would change anything but its time. */
    boolean differs(String name, FileInfo found, FileInfo.Metadata wanted) throws IOException {
        try (Directory folder = folders.open(Names.parent(name))) {
            StoredEntry entry = StoredEntry.named(this, (LinuxDirectory) folder, name, found);
            return !new MetadataPlan(this, entry, wanted).isEmpty();
        }
    }

    /** Returns the device that an empty file stands for, or else the file. */
    FileInfo unmask(Directory folder, String name, FileInfo found) throws IOException {
        FileInfo.Unix unix = found.unix();
        if (unix == null || !(folder instanceof LinuxDirectory linux)) return found;
        Extras.Special device =
                StoredEntry.named(this, linux, name, found).record().extras().special();
        if (device == null) return found;
        return new FileInfo(
                FileInfo.Kind.SPECIAL,
                0,
                found.metadata(),
                "",
                found.changed(),
                found.identity(),
                new FileInfo.Unix(unix.user(), unix.group(), unix.links(), device));
    }
}
