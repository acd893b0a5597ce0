package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.vault.internal.age.Input;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** The ciphertext of what a channel gives, once and in order. Used by one thread at a time. */
public final class EncryptingReader implements AutoCloseable {
    private static final int BATCH_BYTES = 64 * 1024;

    private final ChunkCipher cipher;
    private final ReadableByteChannel source;
    private final ByteBuf memory;

    /** It holds one byte more than a batch, because a batch is encrypted differently if it is the last. */
    private final ByteBuffer plain;

    private final ByteBuffer spare;
    private ByteBuffer unread;
    private long nextIndex; // Private because a repeated nonce would expose both chunks.
    private boolean ended;
    private boolean usable = true;
    private boolean closed;

    EncryptingReader(byte[] envelope, ChunkCipher cipher, ReadableByteChannel source) {
        this.cipher = cipher;
        this.source = source;
        int encryptedBytes = (int) cipher.suite().encryptedPayloadBytes(BATCH_BYTES);
        memory = Buffers.direct(BATCH_BYTES + 1 + encryptedBytes);
        plain = memory.nioBuffer(0, BATCH_BYTES + 1);
        spare = memory.nioBuffer(BATCH_BYTES + 1, encryptedBytes);
        unread = ByteBuffer.wrap(envelope);
    }

    /** Fills the buffer, and stops short only at the end. */
    public void readFully(ByteBuffer into) throws IOException {
        if (!usable) throw new IOException("its encryption has stopped");
        Input.move(unread, into);
        while (into.hasRemaining() && !ended) {
            if (into.remaining() >= spare.capacity()) {
                encryptBatch(into);
            } else {
                encryptBatch(spare.clear());
                unread = spare.flip();
                Input.move(unread, into);
            }
        }
    }

    private void encryptBatch(ByteBuffer out) throws IOException {
        usable = false; // A failure sticks.
        ended = !Input.readFully(source, plain);
        cipher.encrypt(nextIndex, plain.slice(0, Math.min(BATCH_BYTES, plain.position())), ended, out);
        nextIndex += BATCH_BYTES / cipher.suite().chunkBytes();
        byte ahead = plain.get(BATCH_BYTES);
        plain.clear().put(ahead);
        usable = true;
    }

    /** Forgets the key. The channel stays open. */
    @Override
    public void close() {
        if (closed) return; // The pool may have given the memory to another by now.
        closed = true;
        usable = false;
        cipher.close();
        memory.release();
    }
}
