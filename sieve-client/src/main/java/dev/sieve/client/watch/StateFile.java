package dev.sieve.client.watch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Keeps a {@link DeliveryTable} across restarts, as 16-byte records: a header, then a name's hash and its state for each
 * delivery. A record that is lost or damaged matches no file, so its file is offered again, and none is ever missed.
 * That is also why it can be rewritten in place, which keeps its lock.
 */
final class StateFile implements Closeable {
    private static final long MAGIC =
            ByteBuffer.wrap("sievewt1".getBytes(US_ASCII)).getLong();
    private static final int RECORD_BYTES = 16;
    private static final int SPARE_RECORDS = 4096;

    private final FileChannel channel;
    private final DeliveryTable table;
    private long records;
    private boolean dirty;

    private StateFile(FileChannel channel, DeliveryTable table) {
        this.channel = channel;
        this.table = table;
    }

    /** Opens or makes the file of one folder and destination, and reads it into the table. */
    static StateFile open(Path path, String owner, DeliveryTable table) throws SieveException {
        try {
            FileChannel channel = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            try {
                StateFile file = new StateFile(channel, table);
                file.lock();
                file.load(Hashes.of(owner));
                return file;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "cannot use the state file " + path + ": " + Causes.of(e) + "; name another",
                    e);
        }
    }

    private void lock() throws IOException {
        try {
            if (channel.tryLock() != null) return;
        } catch (OverlappingFileLockException inThisProcess) {
            // It is taken either way.
        }
        throw new IOException("another watcher has it open");
    }

    private void load(long owner) throws IOException {
        if (channel.size() == 0) {
            append(MAGIC, owner);
            return;
        }
        long whole = channel.size() / RECORD_BYTES;
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        if (whole == 0 || in.readLong() != MAGIC) throw new IOException("it holds something else");
        if (in.readLong() != owner) throw new IOException("it belongs to another folder or destination");
        for (records = 1; records < whole; records++) {
            long key = in.readLong();
            long state = in.readLong();
            if (key != 0) table.put(key, state);
        }
    }

    void append(long key, long state) throws IOException {
        ByteBuffer record =
                ByteBuffer.allocate(RECORD_BYTES).putLong(key).putLong(state).flip();
        while (record.hasRemaining()) channel.write(record, records * RECORD_BYTES + record.position());
        records++;
        dirty = true;
    }

    /** Drops superseded records once they are the majority. Nothing may use the table meanwhile. */
    void compact() throws IOException {
        if (records <= 2L * table.size() + SPARE_RECORDS) return;
        channel.position(RECORD_BYTES);
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        table.forEach((key, state) -> {
            out.writeLong(key);
            out.writeLong(state);
        });
        out.flush();
        records = table.size() + 1L;
        channel.truncate(records * RECORD_BYTES);
    }

    void sync() throws IOException {
        if (dirty) channel.force(false);
        dirty = false;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            sync();
        }
    }
}
