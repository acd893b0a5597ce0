package dev.sieve.vault.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.transfer.Store;
import dev.sieve.vault.internal.file.Sealer;
import dev.sieve.vault.internal.file.SealingWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** A file that is sealed as it arrives. It never resumes: each start has a fresh key, so no nonce is used twice. */
final class SealedUpload implements Store.Incoming {
    /** A hole costs the sender a few bytes, and us its whole length. */
    private static final long MAX_HOLE_GIB = 256;

    private static final ByteBuffer ZEROS = ByteBuffer.allocate(64 * 1024).asReadOnlyBuffer();

    private final Sealer sealer;
    private final Store.Incoming ciphertext;
    private final Link link;

    private @Nullable SealingWriter writer;
    private long plainBytes;
    private long holeBytes;
    private long sealedBytes;

    SealedUpload(Sealer sealer, Store.Incoming ciphertext, Link link) {
        this.sealer = sealer;
        this.ciphertext = ciphertext;
        this.link = link;
    }

    @Override
    public void begin(long keptBytes) throws IOException {
        forgetKey();
        plainBytes = 0;
        holeBytes = 0;
        sealedBytes = 0;
        ciphertext.begin(0);
        writer = sealer.start(new Sink());
    }

    @Override
    public void write(long position, ByteBuffer[] content) throws IOException {
        fillHoleUpTo(position);
        for (ByteBuffer part : content) append(part);
    }

    @Override
    public void end(long size, Attributes attributes) throws IOException {
        fillHoleUpTo(size);
        requireNonNull(writer).finish();
        forgetKey();
        ciphertext.end(sealedBytes, attributes);
    }

    @Override
    public Verdict publish() throws IOException {
        return ciphertext.publish();
    }

    @Override
    public void abandon(boolean resumable) {
        forgetKey();
        ciphertext.abandon(false);
    }

    private void fillHoleUpTo(long position) throws IOException {
        holeBytes += position - plainBytes;
        if (holeBytes > MAX_HOLE_GIB << 30) {
            throw new IOException("its holes are over " + MAX_HOLE_GIB
                    + " GiB, and would all be stored; pack it with tar --sparse, or exclude it");
        }
        while (plainBytes < position) {
            link.checkAlive();
            append(ZEROS.slice(0, (int) Math.min(ZEROS.capacity(), position - plainBytes)));
        }
    }

    private void append(ByteBuffer plain) throws IOException {
        plainBytes += plain.remaining();
        requireNonNull(writer).write(plain);
    }

    private void forgetKey() {
        if (writer != null) writer.close();
        writer = null;
    }

    private final class Sink implements WritableByteChannel {
        @Override
        public int write(ByteBuffer sealed) throws IOException {
            int bytes = sealed.remaining();
            ciphertext.write(sealedBytes, new ByteBuffer[] {sealed});
            sealedBytes += bytes;
            return bytes;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
