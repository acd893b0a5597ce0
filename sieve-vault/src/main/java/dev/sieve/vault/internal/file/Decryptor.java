package dev.sieve.vault.internal.file;

import dev.sieve.vault.internal.age.Armour;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/**
 * Decrypts a stream, armoured or not. Only authentic chunks are written, but the file is whole only if {@link #decrypt}
 * returns: after a failure, what was written is just a start. It does not close the output.
 */
public final class Decryptor {
    private static final int COPY_BYTES = 256 * 1024;

    private final ReadableByteChannel encrypted;
    private final Input in;
    private final boolean armoured;
    private final Envelope envelope;

    /** Reads as far as the first chunk. */
    public Decryptor(ReadableByteChannel encrypted) throws IOException {
        this.encrypted = encrypted;
        Input raw = new Input(encrypted);
        armoured = Armour.starts(raw);
        in = Armour.removed(raw);
        envelope = Envelope.read(in);
    }

    boolean isArmoured() {
        return armoured;
    }

    public Envelope envelope() {
        return envelope;
    }

    public void decrypt(List<? extends Identity> identities, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        try (PayloadKey key = envelope.unlock(identities)) {
            CipherPipeline.Step step = (cipher, firstIndex, chunks, ends, plain) ->
                    cipher.decrypt(firstIndex, chunks, ends, plain, Diagnosis.THOROUGH);
            new CipherPipeline(key, parallelism, key.suite().encryptedChunkBytes(), step, in, out).run();
        }
    }

    /** Decrypts only a span. A file that is not armoured is read just there, and is closed afterwards. */
    public void decrypt(
            List<? extends Identity> identities, Span span, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        if (encrypted instanceof FileChannel file && !armoured) {
            try (PlainView view = PlainView.open(new FileRangeReader(file), envelope, identities);
                    ReadableByteChannel part = span.read(view)) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(COPY_BYTES);
                while (part.read(buffer.clear()) >= 0) CipherPipeline.writeFully(out, buffer.flip());
            }
        } else {
            Span.Filter filter = span.filter(out);
            decrypt(identities, filter, parallelism);
            filter.finish();
        }
    }
}
