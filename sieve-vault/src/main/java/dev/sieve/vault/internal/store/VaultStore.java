package dev.sieve.vault.internal.store;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.folder.Depot;
import dev.sieve.internal.folder.FolderStore;
import dev.sieve.internal.folder.Shelf;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.transfer.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.time.Instant;

/**
 * Keeps the exact bytes that it is given. A file is visible whole or not at all, and durable before it is called
 * stored. A store that cannot be reached throws a {@link SieveException} of the kind STORAGE, and works again when it
 * returns.
 */
public interface VaultStore extends Shelf, Depot {
    enum Access {
        /** Opening creates and changes nothing. */
        READ,
        /** Opening makes the folder, or the database's indexes. */
        WRITE
    }

    /** GridFS's usual size, which leaves room for a chunk's other fields in 256 KiB. */
    int USUAL_CHUNK_BYTES = 255 * 1024;

    static VaultStore folder(Path folder, Access access) throws SieveException {
        return new FolderVault(folder, access);
    }

    /** Opens the default GridFS bucket of the URI's database. The URI may hold a password; no message shows it. */
    static VaultStore mongo(String uri, Access access) throws SieveException {
        return mongo(uri, access, USUAL_CHUNK_BYTES);
    }

    /** The size of chunks, at most 8 MiB, applies to the files that are written. */
    static VaultStore mongo(String uri, Access access, int chunkBytes) throws SieveException {
        return GridVault.open(uri, access, chunkBytes);
    }

    /** Stores what a channel gives, as it is, in place of any file of that name. The channel stays open. */
    default void put(String name, ReadableByteChannel content) throws IOException {
        Inbox inbox =
                receive("", new Request.Put(name, true, false), new FolderStore.Rules(OnExists.REPLACE, false), null);
        Attributes attributes = new Attributes(0600, Instant.now());
        Store.Incoming file = (Store.Incoming) inbox.admit(new Entry(Entry.Kind.STREAM, "-", 0, attributes, ""));
        boolean published = false;
        try {
            file.begin(0);
            ByteBuffer buffer = ByteBuffer.allocate(USUAL_CHUNK_BYTES);
            long size = 0;
            while (content.read(buffer.clear()) >= 0) {
                file.write(size, new ByteBuffer[] {buffer.flip()});
                size += buffer.limit();
            }
            file.end(size, attributes);
            file.publish();
            published = true;
            inbox.sync();
        } finally {
            if (!published) file.abandon(false);
        }
    }

    @Override
    void close();
}
