package dev.sieve.internal.store;

import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.ExtrasFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a server remembers of an entry in place of applying it. The idea is that of rsync's {@code --fake-super}.
 *
 * @param shownMode the permissions that the stored entry was given
 * @param trueMode those of the source, which count for as long as nobody changes the others
 */
record StoredRecord(int shownMode, int trueMode, Extras extras) {
    /** The attribute in which a file or folder has its record. */
    static final String OWN = "user.sieve.stat";

    /** An empty file with these permissions may stand for a device. Only such a file costs a look at its record. */
    static final int STAND_IN_MODE = 0400;

    static final StoredRecord NONE = new StoredRecord(0, 0, Extras.NONE);

    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 5;

    /** Says whether Sieve or rsync would take an attribute for a record, so that no client may set it. */
    static boolean isReserved(String xattr) {
        return xattr.startsWith("user.sieve.") || xattr.startsWith("user.rsync.");
    }

    static StoredRecord decode(byte @Nullable [] bytes) throws IOException {
        if (bytes == null) return NONE;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            if (bytes.length < HEADER_BYTES || in.get() != VERSION) throw new IOException("unknown version");
            return new StoredRecord(in.getChar(), in.getChar() & DiskUpload.PEER_BITS, ExtrasFormat.decode(in));
        } catch (IOException e) {
            throw new IOException("the record of its owner is damaged; remove the file and send it again", e);
        }
    }

    /** Returns null if there is nothing to remember. */
    byte @Nullable [] encode() {
        boolean ownMode = shownMode != trueMode;
        if (!ownMode && extras.isEmpty()) return null;
        byte[] rest = ExtrasFormat.encode(extras);
        return ByteBuffer.allocate(HEADER_BYTES + rest.length)
                .put((byte) VERSION)
                .putChar((char) (ownMode ? shownMode : 0))
                .putChar((char) (ownMode ? trueMode : 0))
                .put(rest)
                .array();
    }

    /** Returns the source's mode for an entry that has this one on the disk. */
    int modeFor(int mode) {
        return (mode & DiskUpload.PEER_BITS) == shownMode ? (mode & ~DiskUpload.PEER_BITS) | trueMode : mode;
    }
}
