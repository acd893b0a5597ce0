package dev.sieve.vault.internal.file;

import dev.sieve.internal.store.FileRangeReader;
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
 * Decrypts a stream, armoured or not. Only authentic chunks are written, but the file is whole only if {@link #open}
 * returns: after a failure, what was written is just a start. It does not close the output.
 */
public final class Opener {
    private static final int COPY_BYTES = 256 * 1024;

    private final ReadableByteChannel sealed;
    private final Input in;
    private final boolean armoured;
    private final Envelope envelope;

    /** Reads as far as the first chunk. */
    public Opener(ReadableByteChannel sealed) throws IOException {
        this.sealed = sealed;
        Input raw = new Input(sealed);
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

    public void open(List<? extends Identity> identities, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        try (PayloadKey key = envelope.unlock(identities)) {
            CipherPipeline.Step step = (cipher, firstIndex, chunks, ends, plain) ->
                    cipher.open(firstIndex, chunks, ends, plain, Diagnosis.THOROUGH);
            new CipherPipeline(key, parallelism, key.suite().sealedChunkBytes(), step, in, out).run();
        }
    }

    /** Decrypts only a span. A file that is not armoured is read just there, and is closed afterwards. */
    public void open(List<? extends Identity> identities, Span span, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        if (sealed instanceof FileChannel file && !armoured) {
            try (PlainView view = PlainView.open(new FileRangeReader(file), envelope, identities);
                    ReadableByteChannel part = span.read(view)) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(COPY_BYTES);
                while (part.read(buffer.clear()) >= 0) CipherPipeline.writeFully(out, buffer.flip());
            }
        } else {
            Span.Filter filter = span.filter(out);
            open(identities, filter, parallelism);
            filter.finish();
        }
    }
}
