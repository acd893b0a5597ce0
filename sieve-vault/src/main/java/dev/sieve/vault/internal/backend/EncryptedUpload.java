package dev.sieve.vault.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.SequentialUpload;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.file.EncryptingWriter;
import dev.sieve.vault.internal.file.Encryptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** A file that is encrypted as it arrives. It never resumes, because that would reuse the key and its nonces. */
final class EncryptedUpload extends SequentialUpload {
    final Upload ciphertext;

    private final Encryptor encryptor;
    private @Nullable EncryptingWriter writer;
    private long storedBytes;

    EncryptedUpload(Encryptor encryptor, Upload ciphertext, Cancellation cancellation) {
        super(cancellation);
        this.encryptor = encryptor;
        this.ciphertext = ciphertext;
    }

    @Override
    protected void start() throws IOException {
        forgetKey();
        storedBytes = 0;
        ciphertext.begin(0);
        writer = encryptor.start(new Sink());
    }

    @Override
    protected void append(ByteBuffer content) throws IOException {
        requireNonNull(writer).write(content);
    }

    @Override
    protected void end(FileInfo.Metadata metadata) throws IOException {
        requireNonNull(writer).finish();
        forgetKey();
        ciphertext.finish(storedBytes, metadata);
    }

    @Override
    public void abandon(boolean keepPartial) {
        forgetKey();
        ciphertext.abandon(false);
    }

    private void forgetKey() {
        if (writer != null) writer.close();
        writer = null;
    }

    private final class Sink implements WritableByteChannel {
        @Override
        public int write(ByteBuffer encrypted) throws IOException {
            int bytes = encrypted.remaining();
            ciphertext.write(storedBytes, new ByteBuffer[] {encrypted});
            storedBytes += bytes;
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
