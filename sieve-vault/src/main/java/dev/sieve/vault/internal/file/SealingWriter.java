package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.vault.internal.age.Input;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** One file on its way to being sealed. Without {@link #finish} it reads as truncated. Used by one thread at a time. */
public final class SealingWriter implements AutoCloseable {
    private static final int BATCH_BYTES = 128 * 1024;

    private final ChunkCipher cipher;
    private final WritableByteChannel out;
    private final ByteBuf memory;
    private final ByteBuffer plain;
    private final ByteBuffer sealed;
    private long nextIndex; // Private because a repeated nonce would expose both chunks.
    private boolean usable = true;
    private boolean closed;

    SealingWriter(ChunkCipher cipher, WritableByteChannel out) {
        this.cipher = cipher;
        this.out = out;
        int sealedBytes = (int) cipher.suite().sealedPayloadBytes(BATCH_BYTES);
        memory = Buffers.direct(BATCH_BYTES + sealedBytes);
        plain = memory.nioBuffer(0, BATCH_BYTES);
        sealed = memory.nioBuffer(BATCH_BYTES, sealedBytes);
    }

    /** Consumes all of the buffer. */
    public void write(ByteBuffer content) throws IOException {
        requireUsable();
        while (content.hasRemaining()) {
            // A full batch waits for one more byte, because it is sealed differently if it is the last.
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
        cipher.seal(nextIndex, plain.flip(), ends, sealed.clear());
        nextIndex += BATCH_BYTES / cipher.suite().chunkBytes();
        plain.clear();
        CipherPipeline.writeFully(out, sealed.flip());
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
