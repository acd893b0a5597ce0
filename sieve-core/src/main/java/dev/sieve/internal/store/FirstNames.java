package dev.sieve.internal.store;

import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * The name under which a walk first met each file that has several. In a snapshot that is every file, so beyond a few
 * thousand they lie in temporary files and not on the heap. One thread at a time uses it.
 */
public final class FirstNames implements AutoCloseable {
    private static final int KEY_BYTES = 5 * Long.BYTES;
    private static final int MAX_RECORD_BYTES = KEY_BYTES + Character.BYTES + Names.MAX_BYTES;
    private static final int HEAP_BYTES = 512 * 1024;

    /** From the hash of a key to one more than the offset of its record. */
    private final HashPairs index = new HashPairs();

    /** The newest records, which follow those in the file. */
    private final ByteBuffer newest = ByteBuffer.allocate(HEAP_BYTES);

    private @Nullable FileChannel file;
    private long fileBytes;

    /** Returns the file's first name, which is this one if it is new here and has others, or else nothing. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are used.
    public String of(String name, FileInfo info) throws IOException {
        if (!(info.identity() instanceof Inode inode)) return "";
        // A file that is deleted during the walk may leave its number to another, so size and time count too.
        long[] fields = {
            inode.device(),
            inode.number(),
            info.size(),
            info.modified().getEpochSecond(),
            info.modified().getNano()
        };
        ByteBuffer key = ByteBuffer.allocate(KEY_BYTES);
        long hash = 0;
        for (long field : fields) {
            key.putLong(field);
            hash = Identities.mix(hash + field);
        }
        hash |= 1;
        index.makeRoom();
        for (long place : index.get(hash)) {
            ByteBuffer record = read(place - 1);
            if (!record.slice(0, KEY_BYTES).equals(key.rewind())) continue;
            byte[] first = new byte[record.getChar(KEY_BYTES)];
            record.get(KEY_BYTES + Character.BYTES, first);
            return RawText.decode(first);
        }
        if (!info.isShared()) return "";
        if (newest.remaining() < MAX_RECORD_BYTES) spill();
        index.add(hash, fileBytes + newest.position() + 1);
        byte[] text = RawText.encode(name);
        newest.put(key.rewind()).putChar((char) text.length).put(text);
        return name;
    }

    private ByteBuffer read(long offset) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(MAX_RECORD_BYTES);
        if (file == null || offset >= fileBytes)
            return record.put(0, newest, (int) (offset - fileBytes), MAX_RECORD_BYTES);
        while (record.hasRemaining() && offset + record.position() < fileBytes) {
            if (file.read(record, offset + record.position()) < 0)
                throw new IOException("a temporary file was cut short");
        }
        return record.clear();
    }

    private void spill() throws IOException {
        if (file == null) file = HashPairs.openTemporary();
        ByteBuffer records = newest.duplicate().flip();
        while (records.hasRemaining()) file.write(records, fileBytes + records.position());
        fileBytes += records.limit();
        newest.clear();
    }

    @Override
    public void close() {
        try {
            if (file != null) file.close();
        } catch (IOException notNeededAgain) {
            // It has no name, so nothing is left behind.
        }
    }
}
