package dev.sieve.vault.internal.backend;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.file.EncryptingReader;
import dev.sieve.vault.internal.file.Encryptor;
import io.netty.buffer.ByteBuf;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A plain file, read as ciphertext. It can be read only in order, and each reading from the start has a new key, so no
 * caller can make it encrypt other bytes under a key and nonce that were used.
 */
final class CiphertextFile implements OpenFile {
    private static final int CHECK_BYTES = 256 * 1024;

    private final OpenFile plain;
    private final Encryptor encryptor;
    private final int envelopeBytes;

    // Guarded by this.
    private @Nullable EncryptingReader reader;
    private Plaintext encrypted = new Plaintext();
    private long next;

    CiphertextFile(OpenFile plain, Encryptor encryptor, int envelopeBytes) {
        this.plain = plain;
        this.encryptor = encryptor;
        this.envelopeBytes = envelopeBytes;
    }

    @Override
    public FileInfo info() {
        return CiphertextView.encrypted(plain.info(), encryptor.suite(), envelopeBytes);
    }

    @Override
    public FileInfo infoNow() throws IOException {
        return CiphertextView.encrypted(plain.infoNow(), encryptor.suite(), envelopeBytes);
    }

    @Override
    public synchronized void readFully(long position, ByteBuffer into) throws IOException {
        if (position == 0) {
            if (reader != null) reader.close();
            encrypted = new Plaintext();
            reader = encryptor.reading(encrypted);
        } else if (position != next || reader == null) {
            throw outOfOrder();
        }
        int wanted = into.remaining();
        reader.readFully(into);
        next = position + wanted - into.remaining();
        if (into.hasRemaining() && plain.size() >= 0) throw new EOFException("it is shorter than was asked for");
    }

    @Override
    public ReadableByteChannel read(long position, long length) throws IOException {
        throw outOfOrder();
    }

    private static IOException outOfOrder() {
        return new IOException("a file that is being encrypted can be read only in order");
    }

    @Override
    public boolean readsOnce() {
        return true;
    }

    @Override
    public synchronized boolean stillHoldsWhatWasRead() throws IOException {
        Plaintext again = new Plaintext();
        ByteBuf memory = Buffers.direct(CHECK_BYTES);
        try {
            ByteBuffer buffer = memory.nioBuffer(0, CHECK_BYTES);
            while (again.position < encrypted.position) again.read(buffer.clear());
            return again.checksum.getValue() == encrypted.checksum.getValue();
        } catch (EOFException shortened) {
            return false;
        } finally {
            memory.release();
        }
    }

    @Override
    public boolean hasChanged() throws IOException {
        return plain.hasChanged();
    }

    @Override
    public boolean endsAtItsSize() throws IOException {
        return plain.endsAtItsSize();
    }

    @Override
    public boolean wasJustWritten() {
        return plain.wasJustWritten();
    }

    @Override
    public synchronized void close() throws IOException {
        if (reader != null) reader.close();
        plain.close();
    }

    /** The file up to the size that it had when it was opened, or all of a stream. Its checksum stays in this process. */
    private final class Plaintext implements ReadableByteChannel {
        private final CRC32C checksum = new CRC32C();
        private long position;

        @Override
        public int read(ByteBuffer into) throws IOException {
            long left = plain.size() < 0 ? Long.MAX_VALUE : plain.size() - position;
            ByteBuffer part = into.slice(into.position(), (int) Math.min(into.remaining(), left));
            if (part.hasRemaining()) plain.readFully(position, part);
            int bytes = part.position();
            checksum.update(part.flip());
            into.position(into.position() + bytes);
            position += bytes;
            return bytes == 0 ? -1 : bytes;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
