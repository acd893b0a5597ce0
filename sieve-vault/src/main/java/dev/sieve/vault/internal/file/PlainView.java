package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.cipher.Aead;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.Objects;

/**
 * The plaintext of a stored file. A range reads and opens only its own chunks, and gives only authentic bytes; damage
 * elsewhere in the file goes unnoticed. Any thread may read a range.
 */
public final class PlainView implements RangeReader {
    private final RangeReader encrypted;
    private final PayloadKey key;
    private final Suite suite;
    private final long start;
    private final long chunks;

    PlainView(RangeReader encrypted, PayloadKey key, long start) {
        this.encrypted = encrypted;
        this.key = key;
        this.start = start;
        suite = key.suite();
        chunks = suite.chunksIn(encrypted.size() - start);
    }

    /** Closing the view closes {@code encrypted}. If this throws, that is still the caller's to close. */
    public static PlainView open(RangeReader encrypted, List<? extends Identity> identities) throws IOException {
        return open(encrypted, Envelope.read(encrypted), identities);
    }

    /** As above, for a caller that has read the envelope of this very file. */
    public static PlainView open(RangeReader encrypted, Envelope envelope, List<? extends Identity> identities)
            throws IOException {
        PlainView view = new PlainView(encrypted, envelope.unlock(identities), envelope.length());
        // Only the last chunk vouches for the size.
        try (Range last = view.new Range(view.chunks - 1, view.chunks, 0, 0)) {
            last.openNext();
            return view;
        } catch (IOException | RuntimeException e) {
            view.key.close();
            throw e;
        }
    }

    @Override
    public long size() {
        return encrypted.size() - start - chunks * Aead.TAG_BYTES;
    }

    @Override
    public ReadableByteChannel read(long position, long length) throws IOException {
        Objects.checkFromIndexSize(position, length, size());
        if (length == 0) return Channels.newChannel(InputStream.nullInputStream());
        int chunkBytes = suite.chunkBytes();
        long end = (position + length - 1) / chunkBytes + 1;
        return new Range(position / chunkBytes, end, (int) (position % chunkBytes), length);
    }

    PayloadKey key() {
        return key;
    }

    private long positionOf(long index) {
        return Math.min(encrypted.size(), start + index * suite.encryptedChunkBytes());
    }

    @Override
    public void close() throws IOException {
        key.close();
        encrypted.close();
    }

    /** Used by one thread at a time. */
    private final class Range implements ReadableByteChannel {
        private final ReadableByteChannel source;
        private final ChunkCipher cipher;
        private final ByteBuf memory;
        private final ByteBuffer chunk;
        private final ByteBuffer plain;
        private long index;
        private int skipBytes;
        private long leftBytes;
        private boolean usable = true;
        private boolean closed;

        Range(long first, long end, int skipBytes, long length) throws IOException {
            index = first;
            this.skipBytes = skipBytes;
            leftBytes = length;
            source = encrypted.read(positionOf(first), positionOf(end) - positionOf(first));
            cipher = key.newCipher();
            memory = Buffers.direct(suite.encryptedChunkBytes() + suite.chunkBytes());
            chunk = memory.nioBuffer(0, suite.encryptedChunkBytes());
            plain = memory.nioBuffer(suite.encryptedChunkBytes(), suite.chunkBytes())
                    .limit(0);
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            if (!usable) throw new ClosedChannelException();
            if (!plain.hasRemaining()) {
                if (leftBytes == 0) return -1;
                openNext();
            }
            return Input.move(plain, into);
        }

        void openNext() throws IOException {
            usable = false; // A failure sticks, and leaves unverified bytes in the buffer.
            chunk.clear().limit((int) (positionOf(index + 1) - positionOf(index)));
            if (!Input.readFully(source, chunk)) throw Damage.content("is truncated");
            cipher.decrypt(index, chunk.flip(), index == chunks - 1, plain.clear(), Diagnosis.QUICK);
            plain.limit((int) Math.min(plain.position(), skipBytes + leftBytes)).position(skipBytes);
            leftBytes -= plain.remaining();
            skipBytes = 0;
            index++;
            usable = true;
        }

        @Override
        public boolean isOpen() {
            return usable;
        }

        @Override
        public void close() throws IOException {
            if (closed) return; // The pool may have given the memory to another by now.
            closed = true;
            usable = false;
            cipher.close();
            memory.release();
            source.close();
        }
    }
}
