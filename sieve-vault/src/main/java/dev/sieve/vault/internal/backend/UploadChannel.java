package dev.sieve.vault.internal.backend;

import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Appends to an upload that has begun. Closing it does nothing. */
final class UploadChannel implements WritableByteChannel {
    private final Upload upload;
    private final Cancellation cancellation;
    private long position;

    UploadChannel(Upload upload) {
        this(upload, Cancellation.NEVER);
    }

    UploadChannel(Upload upload, Cancellation cancellation) {
        this.upload = upload;
        this.cancellation = cancellation;
    }

    long position() {
        return position;
    }

    @Override
    public int write(ByteBuffer content) throws IOException {
        cancellation.check();
        int bytes = content.remaining();
        upload.write(position, new ByteBuffer[] {content});
        position += bytes;
        return bytes;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
