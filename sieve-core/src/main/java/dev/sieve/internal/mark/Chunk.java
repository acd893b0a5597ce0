package dev.sieve.internal.mark;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Content with its marks: runs that are secret and public in turn. The holder releases it. */
public final class Chunk {
    static final byte[] NO_PLACEHOLDER = {};

    private final ByteBuf content;
    private final long holeBytes;
    private final Runs runs;
    private final List<byte[]> placeholders;

    Chunk(ByteBuf content, long holeBytes, Runs runs) {
        this(content, holeBytes, runs, List.of());
    }

    Chunk(ByteBuf content, long holeBytes, Runs runs, List<byte[]> placeholders) {
        this.placeholders = placeholders;
        this.content = content;
        this.holeBytes = holeBytes;
        this.runs = runs;
    }

    static Chunk uniform(ReadBuffer read, boolean secret) {
        ByteBuf body = read.buffer().slice(read.from(), read.length());
        return new Chunk(body, read.holeBytes(), Runs.single(secret, read.length()));
    }

    /** Returns a chunk that is wholly secret, and takes over the content. */
    public static Chunk secret(ByteBuf content, long holeBytes) {
        return new Chunk(content, holeBytes, Runs.single(true, content.capacity()));
    }

    /** Returns the bytes, from index 0. */
    public ByteBuf content() {
        return content;
    }

    public int length() {
        return content.capacity();
    }

    /** Returns how many zeros, not stored anywhere, come before the content. */
    public long holeBytes() {
        return holeBytes;
    }

    public Runs runs() {
        return runs;
    }

    /** Returns what a view shows before a run, or after the last. Only a {@link Redactor}'s chunks have any. */
    public byte[] placeholderBefore(int run) {
        return run < placeholders.size() ? placeholders.get(run) : NO_PLACEHOLDER;
    }

    /** Returns this chunk without its first {@code bytes}, which count the hole. It replaces this one. */
    public Chunk after(long bytes) {
        if (bytes <= holeBytes) return new Chunk(content, holeBytes - bytes, runs);
        int cut = (int) (bytes - holeBytes);
        Runs rest = new Runs();
        for (int run = 0; run < runs.count(); run++) rest.extendTo(runs.end(run) - cut, runs.isSecret(run));
        return new Chunk(content.slice(cut, length() - cut), 0, rest);
    }

    /** Returns this chunk with the bytes at these indexes secret as well. It replaces this one. */
    public Chunk alsoSecret(BitSet secret) {
        for (int run = 0; run < runs.count(); run++) {
            if (runs.isSecret(run)) secret.set(runs.start(run), runs.end(run));
        }
        Runs union = new Runs();
        for (int at = secret.nextSetBit(0); at >= 0 && at < length(); at = secret.nextSetBit(at)) {
            union.extendTo(at, false);
            at = Math.min(length(), secret.nextClearBit(at));
            union.extendTo(at, true);
        }
        union.extendTo(length(), false);
        return new Chunk(content, holeBytes, union);
    }

    /** Returns this chunk with every byte secret. It replaces this one. */
    public Chunk whollySecret() {
        return new Chunk(content, holeBytes, Runs.single(true, length()));
    }

    public void release() {
        content.release();
    }

    /** Divides a chunk into runs that are secret and public in turn. No run is empty. */
    public static final class Runs {
        private int[] ends = new int[4];
        private int count;
        private boolean firstSecret;

        Runs() {}

        static Runs single(boolean secret, int length) {
            Runs runs = new Runs();
            runs.extendTo(length, secret);
            return runs;
        }

        /** Marks all that is not yet marked before {@code end}. */
        void extendTo(int end, boolean secret) {
            if (end <= start(count)) return;
            if (count == 0) firstSecret = secret;
            if (count == 0 || isSecret(count - 1) != secret) count++;
            if (count > ends.length) ends = Arrays.copyOf(ends, 4 * ends.length);
            ends[count - 1] = end;
        }

        public int count() {
            return count;
        }

        public int start(int run) {
            return run == 0 ? 0 : ends[run - 1];
        }

        public int end(int run) {
            return ends[run];
        }

        public boolean isSecret(int run) {
            return firstSecret == ((run & 1) == 0);
        }

        public int bytes(boolean secret) {
            int bytes = 0;
            for (int run = firstSecret == secret ? 0 : 1; run < count; run += 2) bytes += end(run) - start(run);
            return bytes;
        }
    }
}
