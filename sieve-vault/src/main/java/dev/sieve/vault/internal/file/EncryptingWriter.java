package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.vault.internal.age.Input;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** One file on its way to being encrypted. Without {@link #finish} it reads as truncated. Used by one thread at a time. */
public final class EncryptingWriter implements AutoCloseable {
    static final int BATCH_BYTES = 128 * 1024;

    private final ChunkCipher cipher;
    private final WritableByteChannel out;
    private final ByteBuf memory;
    private final ByteBuffer plain;
    private final ByteBuffer encrypted;
    private long nextIndex; // Private because a repeated nonce would expose both chunks.
    private boolean usable = true;
    private boolean closed;

    EncryptingWriter(ChunkCipher cipher, WritableByteChannel out) {
        this.cipher = cipher;
        this.out = out;
        int encryptedBytes = (int) cipher.suite().encryptedPayloadBytes(BATCH_BYTES);
        memory = Buffers.direct(BATCH_BYTES + encryptedBytes);
        plain = memory.nioBuffer(0, BATCH_BYTES);
        encrypted = memory.nioBuffer(BATCH_BYTES, encryptedBytes);
    }

    /** Consumes all of the buffer. */
    public void write(ByteBuffer content) throws IOException {
        requireUsable();
        while (content.hasRemaining()) {
            // A full batch waits for one more byte, because it is encrypted differently if it is the last.
            if (!plain.hasRemaining()) flush(false);
            Input.move(content, plain);
        }
    }

    public void finish() throws IOException {
        requireUsable();
        flush(true);
    }

    private void flush(boolean ends) throws IOException {
        usable = false; // A failure sticks.
        cipher.encrypt(nextIndex, plain.flip(), ends, encrypted.clear());
        nextIndex += BATCH_BYTES / cipher.suite().chunkBytes();
        plain.clear();
        CipherPipeline.writeFully(out, encrypted.flip());
        usable = !ends;
    }

    private void requireUsable() {
        if (!usable) throw new IllegalStateException("the file has ended or failed");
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
