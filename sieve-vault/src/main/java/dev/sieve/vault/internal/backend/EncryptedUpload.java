package dev.sieve.vault.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForwardingBackend;
import dev.sieve.internal.store.SequentialUpload;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.file.EncryptingWriter;
import dev.sieve.vault.internal.file.Encryptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A file that is encrypted as it arrives. It never resumes, because that would reuse the key and its nonces. */
final class EncryptedUpload extends SequentialUpload implements ForwardingBackend.Feeding {
    private final Upload ciphertext;
    private final Encryptor encryptor;
    private @Nullable EncryptingWriter writer;
    private UploadChannel sink;

    EncryptedUpload(Encryptor encryptor, Upload ciphertext, Cancellation cancellation) {
        super(cancellation);
        this.encryptor = encryptor;
        this.ciphertext = ciphertext;
        sink = new UploadChannel(ciphertext);
    }

    @Override
    public Upload fed() {
        return ciphertext;
    }

    @Override
    protected void start() throws IOException {
        forgetKey();
        sink = new UploadChannel(ciphertext);
        ciphertext.begin(0);
        writer = encryptor.start(sink);
    }

    @Override
    protected void append(ByteBuffer content) throws IOException {
        requireNonNull(writer).write(content);
    }

    @Override
    protected void end(FileInfo.Metadata metadata) throws IOException {
        requireNonNull(writer).finish();
        forgetKey();
        ciphertext.finish(sink.position(), metadata);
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
}
