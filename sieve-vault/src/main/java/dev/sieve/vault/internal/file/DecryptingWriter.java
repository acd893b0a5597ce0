package dev.sieve.vault.internal.file;

import dev.sieve.internal.os.Buffers;
import dev.sieve.vault.internal.age.Armour;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decrypts a file that is handed over piece by piece. Only authentic chunks are written, but the file is whole only if
 * {@link #finish} returns. Used by one thread at a time, and not again after a failure.
 */
public final class DecryptingWriter implements AutoCloseable {
    /** The envelope is read once this much has come. It has room for the most recipients that a file may have. */
    private static final int MAX_ENVELOPE_BYTES = 128 * 1024;

    private final List<? extends Identity> identities;
    private final WritableByteChannel out;
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private @Nullable Chunks chunks;

    public DecryptingWriter(List<? extends Identity> identities, WritableByteChannel out) {
        this.identities = identities;
        this.out = out;
    }

    /** Consumes all of the buffer. */
    public void write(ByteBuffer encrypted) throws IOException {
        if (chunks == null) {
            byte[] more = new byte[Math.min(encrypted.remaining(), MAX_ENVELOPE_BYTES - start.size())];
            encrypted.get(more);
            start.writeBytes(more);
        }
        if (encrypted.hasRemaining()) unlocked().write(encrypted);
    }

    public void finish() throws IOException {
        unlocked().decrypt(true);
    }

    private Chunks unlocked() throws IOException {
        if (chunks != null) return chunks;
        byte[] bytes = start.toByteArray();
        Input in = new Input(Channels.newChannel(new ByteArrayInputStream(bytes)));
        if (Armour.starts(in)) throw Damage.of("it is armoured text; get it as it is, and use sieve vault decrypt");
        Envelope envelope = Envelope.read(in);
        try (PayloadKey key = envelope.unlock(identities)) {
            Chunks opened = new Chunks(key.newCipher());
            chunks = opened;
            opened.write(ByteBuffer.wrap(bytes).position((int) envelope.length()));
            return opened;
        }
    }

    /** Forgets the key. The channel stays open. */
    @Override
    public void close() {
        if (chunks == null) return;
        chunks.cipher.close();
        chunks.memory.release();
        chunks = null;
    }

    private final class Chunks {
        private final ChunkCipher cipher;
        private final ByteBuf memory;
        private final ByteBuffer encrypted;
        private final ByteBuffer plain;
        private final int perBatch;
        private long nextIndex;

        Chunks(ChunkCipher cipher) {
            this.cipher = cipher;
            perBatch = EncryptingWriter.BATCH_BYTES / cipher.suite().chunkBytes();
            int encryptedBytes = perBatch * cipher.suite().encryptedChunkBytes();
            memory = Buffers.direct(EncryptingWriter.BATCH_BYTES + encryptedBytes);
            plain = memory.nioBuffer(0, EncryptingWriter.BATCH_BYTES);
            encrypted = memory.nioBuffer(EncryptingWriter.BATCH_BYTES, encryptedBytes);
        }

        void write(ByteBuffer content) throws IOException {
            while (content.hasRemaining()) {
                // A full batch waits for one more byte, because it was encrypted differently if it is the last.
                if (!encrypted.hasRemaining()) decrypt(false);
                Input.move(content, encrypted);
            }
        }

        void decrypt(boolean ends) throws IOException {
            cipher.decrypt(nextIndex, encrypted.flip(), ends, plain.clear(), Diagnosis.QUICK);
            nextIndex += perBatch;
            encrypted.clear();
            CipherPipeline.writeFully(out, plain.flip());
        }
    }
}
