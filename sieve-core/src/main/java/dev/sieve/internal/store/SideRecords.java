package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of links, pipes and sockets, on which Linux allows no user attribute. The first few in a folder are
 * attributes of the folder, so that most trees show no extra name. The others are hidden files.
 */
final class SideRecords {
    static final String SUFFIX = ".meta";

    private static final String PREFIX = "user.sieve.of.";

    // On ext4 they share 4 KiB with the folder's own attributes and ACLs.
    private static final int MAX_IN_FOLDER = 8;
    private static final int MAX_BYTES_IN_FOLDER = 100;

    private static final int MAX_BYTES = 4 * Extras.MAX_WEIGHT;

    private SideRecords() {}

    static byte @Nullable [] get(LinuxDirectory folder, String name) throws IOException {
        try {
            byte[] record = Xattrs.of(folder.descriptor).get(PREFIX + TempNames.idOf(name));
            if (record != null) return record;
        } catch (AccessDeniedException dropFolder) {
            // Records in a folder that may not be read are files.
        }
        try (FileHandle file = folder.openFile(fileOf(name), Directory.Access.READ)) {
            ByteBuffer content =
                    ByteBuffer.allocate((int) Math.min(MAX_BYTES, file.opened().size()));
            if (content.hasRemaining()) file.read(0, content);
            return Arrays.copyOf(content.array(), content.position());
        } catch (NoSuchFileException none) {
            return null;
        }
    }

    /** Stores a record, or removes it if it is null. It is durable once the folder is. */
    static void put(LinuxDirectory folder, String name, byte @Nullable [] record) throws IOException {
        Xattrs xattrs = Xattrs.of(folder.descriptor);
        String attribute = PREFIX + TempNames.idOf(name);
        if (record != null && !fitsInFolder(xattrs, attribute, record)) {
            write(folder, fileOf(name), record);
            xattrs.put(attribute, null);
            return;
        }
        if (record == null) xattrs.put(attribute, null);
        if (folder.stat(fileOf(name)) != null) folder.remove(fileOf(name), false);
    }

    /** Sets the attribute if there is room, and says whether there was. */
    private static boolean fitsInFolder(Xattrs xattrs, String attribute, byte[] record) throws IOException {
        List<String> taken =
                xattrs.names().stream().filter(each -> each.startsWith(PREFIX)).toList();
        if (record.length > MAX_BYTES_IN_FOLDER || (taken.size() >= MAX_IN_FOLDER && !taken.contains(attribute)))
            return false;
        try {
            xattrs.put(attribute, record);
            return true;
        } catch (FileSystemException noRoom) {
            return false;
        }
    }

    private static void write(Directory folder, String name, byte[] record) throws IOException {
        String scratch = TempNames.freshScratch();
        try (FileHandle file = folder.openFile(scratch, Directory.Access.CREATE_PRIVATE)) {
            file.write(0, new ByteBuffer[] {ByteBuffer.wrap(record)});
            file.sync(false);
        }
        folder.rename(scratch, name);
    }

    /** Removes a link or special file with its record, or a folder with the records that have outlived their links. */
    static void removeWithRecords(Directory parent, String name, FileInfo found) throws IOException {
        try {
            parent.remove(name, found.isFolder());
        } catch (FileSystemException notEmpty) {
            try (Directory folder = parent.openFolder(name)) {
                if (folder == null || !removeOrphans(folder)) throw notEmpty;
            }
            parent.remove(name, true);
        }
        if (!found.isFolder() && parent instanceof LinuxDirectory linux) forget(linux, name);
    }

    /** Lets a record, if there is one, follow its entry to another name. */
    static void move(Directory folder, String from, String to) throws IOException {
        if (!(folder instanceof LinuxDirectory linux)) return;
        byte[] record = get(linux, from);
        if (record == null) return;
        put(linux, to, record);
        forget(linux, from);
    }

    private static void forget(LinuxDirectory folder, String name) {
        try {
            put(folder, name, null);
        } catch (IOException notOurFolder) {
            // A record without its entry does no harm.
        }
    }

    /** Empties a folder that has nothing left in it but records, and says whether it was one. */
    private static boolean removeOrphans(Directory folder) throws IOException {
        try (Directory.Reader names = folder.read()) {
            for (String name = names.next(); name != null; name = names.next()) {
                if (!name.endsWith(SUFFIX) || !Names.isReserved(name)) return false;
            }
        }
        try (Directory.Reader names = folder.read()) {
            for (String name = names.next(); name != null; name = names.next()) {
                if (name.endsWith(SUFFIX) && Names.isReserved(name)) folder.remove(name, false);
            }
        }
        return true;
    }

    private static String fileOf(String name) {
        return TempNames.PREFIX + TempNames.idOf(name) + SUFFIX;
    }
}
