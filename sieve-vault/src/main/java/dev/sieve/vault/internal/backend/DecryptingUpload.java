package dev.sieve.vault.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForwardingBackend;
import dev.sieve.internal.store.SequentialUpload;
import dev.sieve.internal.store.UnusableContentException;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.file.DecryptingWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that is decrypted as it arrives. Damage fails only this file, and leaves none of it behind. */
final class DecryptingUpload extends SequentialUpload implements ForwardingBackend.Feeding {
    private final List<? extends Identity> identities;
    private final Upload plain;
    private UploadChannel sink;
    private @Nullable DecryptingWriter writer;

    DecryptingUpload(List<? extends Identity> identities, Upload plain, Cancellation cancellation) {
        super(cancellation);
        this.identities = identities;
        this.plain = plain;
        sink = new UploadChannel(plain);
    }

    @Override
    public Upload fed() {
        return plain;
    }

    @Override
    protected void start() throws IOException {
        forgetKey();
        plain.begin(0);
        sink = new UploadChannel(plain);
        writer = new DecryptingWriter(identities, sink);
    }

    @Override
    protected void append(ByteBuffer content) throws IOException {
        try {
            requireNonNull(writer).write(content);
        } catch (SieveException e) {
            throw ofThisFile(e);
        }
    }

    @Override
    protected void end(FileInfo.Metadata metadata) throws IOException {
        try {
            requireNonNull(writer).finish();
        } catch (SieveException e) {
            throw ofThisFile(e);
        }
        forgetKey();
        plain.finish(sink.position(), metadata);
    }

    static IOException ofThisFile(SieveException failure) {
        boolean damage =
                failure.kind() == SieveException.Kind.INTEGRITY || failure.kind() == SieveException.Kind.REFUSED;
        return damage ? new UnusableContentException(failure) : failure;
    }

    @Override
    public void abandon(boolean keepPartial) {
        forgetKey();
        plain.abandon(false);
    }

    private void forgetKey() {
        if (writer != null) writer.close();
        writer = null;
    }
}
