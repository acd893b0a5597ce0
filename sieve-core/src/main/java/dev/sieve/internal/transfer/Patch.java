package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One file that is put together from its old copy and from what arrives. One worker promises ranges of the old copy,
 * while another writes. Nothing that was copied counts until the digest has matched.
 */
final class Patch {
    private static final int COPY_BYTES = 256 * 1024;

    private static final class Range {
        long from;
        final long to;

        Range(long from, long to) {
            this.from = from;
            this.to = to;
        }
    }

    private final Allowance descriptors;
    private final Allowance ranges;

    // Guarded by this.
    private final Deque<Range> promised = new ArrayDeque<>();
    private @Nullable OpenFile oldCopy;
    private boolean used;
    private boolean closed;

    // The writer's.
    private @Nullable ContentDigest digest;
    private boolean broken;

    /** Takes what the request's files share: the right to an open old copy, and to promised ranges. */
    Patch(Allowance descriptors, Allowance ranges) {
        this.descriptors = descriptors;
        this.ranges = ranges;
    }

    /** Returns the old copy the first time, and null if it is not to be had. */
    synchronized @Nullable OpenFile open(Backend.Place place) throws IOException {
        if (used || closed || !descriptors.tryTake()) return null;
        used = true;
        try {
            oldCopy = place.backend().open(place.name());
            return oldCopy;
        } finally {
            if (oldCopy == null) descriptors.giveBack(1);
        }
    }

    /** Reads on in the old copy, unless the writer has closed it. */
    synchronized @Nullable Chunk whileOpen(MarkedStream reading) throws IOException {
        return closed ? null : reading.next();
    }

    synchronized void promise(long from, long to) {
        if (from < to && !closed && ranges.tryTake()) promised.add(new Range(from, to));
    }

    void start(long position) {
        digest = new ContentDigest();
        digest.skipZeros(position);
    }

    /** Takes note of content before it is written. */
    void absorb(long position, ByteBuffer... content) {
        if (digest == null) return;
        digest.skipZeros(position - digest.position());
        for (ByteBuffer part : content) digest.update(Unpooled.wrappedBuffer(part), part.remaining());
    }

    /** An old copy that has shrunk or cannot be read only makes the check fail, and the sender starts again. */
    void copy(Upload upload, long position, int bytes) throws IOException {
        ByteBuf buffer = Buffers.direct(Math.min(bytes, COPY_BYTES));
        try {
            for (int done = 0; done < bytes && !broken; ) {
                int length = Math.min(bytes - done, COPY_BYTES);
                broken = !fill(buffer.nioBuffer(0, length));
                if (broken) return;
                absorb(position + done, buffer.nioBuffer(0, length));
                upload.write(position + done, new ByteBuffer[] {buffer.nioBuffer(0, length)});
                done += length;
            }
        } finally {
            buffer.release();
        }
    }

    private synchronized boolean fill(ByteBuffer into) throws SieveException {
        for (int end = into.limit(); into.position() < end; ) {
            Range range = promised.peek();
            if (range == null || oldCopy == null) return false;
            int length = (int) Math.min(end - into.position(), range.to - range.from);
            try {
                oldCopy.readFully(range.from, into.limit(into.position() + length));
            } catch (SieveException fatal) {
                throw fatal;
            } catch (IOException changed) {
                return false;
            }
            range.from += length;
            if (range.from < range.to) continue;
            promised.remove();
            ranges.giveBack(1);
        }
        return true;
    }

    /** Says whether the content since the start, up to this size, has the sender's digest. It ends the patch. */
    boolean matches(long size, byte[] expected) {
        absorb(size);
        boolean same = !broken && MessageDigest.isEqual(requireNonNull(digest).finishStretch(), expected);
        close();
        return same;
    }

    /** Ends the patch if the file starts again after it has begun as a delta. */
    void onBegin() {
        if (digest != null) close();
    }

    synchronized void close() {
        digest = null;
        closed = true;
        ranges.giveBack(promised.size());
        promised.clear();
        if (oldCopy == null) return;
        try {
            oldCopy.close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
        oldCopy = null;
        descriptors.giveBack(1);
    }
}
