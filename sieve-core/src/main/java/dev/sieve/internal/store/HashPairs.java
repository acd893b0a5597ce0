package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** A set of pairs of hashes, none of them 0, found by the first. A large one lies in a file and not on the heap. */
public final class HashPairs {
    private static final int PAIR_BYTES = 2 * Long.BYTES;
    private static final int FIRST_SLOTS = 64;
    private static final int MAX_HEAP_SLOTS = 1 << 15;
    private static final int MAX_SLOTS = 1 << 26;

    private LongBuffer table = LongBuffer.allocate(0);
    private int count;

    /** Must come before each {@link #add}, and before the first {@link #get}. */
    public void makeRoom() throws IOException {
        if (count < slots() / 4 * 3) return;
        if (slots() == MAX_SLOTS) throw new IOException("the transfer involves over " + count + " names; split it");
        LongBuffer old = table;
        table = allocate(Math.max(FIRST_SLOTS, 2 * slots()));
        count = 0;
        for (int at = 0; at < old.capacity(); at += 2) {
            if (old.get(at) != 0) add(old.get(at), old.get(at + 1));
        }
    }

    public void add(long first, long second) {
        int at = start(first);
        for (; table.get(at) != 0; at = next(at)) {
            if (table.get(at) == first && table.get(at + 1) == second) return;
        }
        table.put(at, first).put(at + 1, second);
        count++;
    }

    /** Returns a new set of the second hashes that go with a first. */
    public Set<Long> get(long first) {
        Set<Long> seconds = new HashSet<>();
        for (int at = start(first); table.get(at) != 0; at = next(at)) {
            if (table.get(at) == first) seconds.add(table.get(at + 1));
        }
        return seconds;
    }

    /** Returns one of the second hashes that go with a first, or 0 if there is none. */
    public long any(long first) {
        if (count == 0) return 0;
        int at = start(first);
        while (table.get(at) != 0 && table.get(at) != first) at = next(at);
        return table.get(at + 1);
    }

    private int slots() {
        return table.capacity() / 2;
    }

    private int start(long first) {
        return 2 * ((int) (first >>> Integer.SIZE) & (slots() - 1));
    }

    private int next(int at) {
        return (at + 2) & (table.capacity() - 1);
    }

    static FileChannel openTemporary() throws IOException {
        return FileChannel.open(
                Files.createTempFile("sieve-names", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    private static LongBuffer allocate(int slots) throws IOException {
        if (slots <= MAX_HEAP_SLOTS) return LongBuffer.allocate(2 * slots);
        try (FileChannel file = openTemporary()) {
            // The space is taken first, because a full disk cannot be reported through a mapping.
            ByteBuffer zeros = ByteBuffer.allocate(64 * 1024);
            long bytes = (long) slots * PAIR_BYTES;
            while (file.position() < bytes) file.write(zeros.clear());
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes).asLongBuffer();
        }
    }
}
