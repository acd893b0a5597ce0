package dev.sieve.client;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForwardingBackend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.SequentialUpload;
import dev.sieve.internal.store.StreamBackend;
import dev.sieve.internal.store.Upload;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A destination that stores nothing, and compares what it is given with local files. It accepts a file that differs like
 * any other: a server can forge encrypted files, and must not learn whether one was a good guess.
 */
final class Comparison extends ForwardingBackend {
    /** A local file, and what has been found out about it. */
    static final class Check {
        final String name;
        final String localPath;
        final FileInfo info;
        volatile Verification.@Nullable Finding finding;

        Check(String name, String localPath, FileInfo info) {
            this.name = name;
            this.localPath = localPath;
            this.info = info;
        }

        void conclude(Verification.Status status, String detail) {
            finding = new Verification.Finding(name, status, detail);
        }
    }

    private final Backend local;
    private final Map<String, Check> checks;
    private final boolean byDigest;

    /** Takes the checks by the server's names. With {@code byDigest} it shows the local files, for their digests. */
    Comparison(Backend local, Map<String, Check> checks, boolean byDigest) {
        super(inert());
        this.local = local;
        this.checks = checks;
        this.byDigest = byDigest;
    }

    /** Returns a backend that holds nothing and changes nothing. */
    static Backend inert() {
        return StreamBackend.writing(Channels.newChannel(OutputStream.nullOutputStream()));
    }

    @Override
    protected Backend around(Backend inner, Cancellation cancellation) {
        return this;
    }

    @Override
    public boolean can(Capability capability) {
        return byDigest && capability == Capability.READ_BACK;
    }

    @Override
    public @Nullable FileInfo stat(String name) {
        Check check = byDigest ? checks.get(name) : null;
        // Without its identity, a file that the server shares with us is still compared.
        return check == null ? null : FileInfo.of(check.info.kind(), check.info.size(), check.info.metadata(), "");
    }

    @Override
    public OpenFile open(String name) throws IOException {
        Check check = checkOf(name);
        try {
            return local.open(check.localPath);
        } catch (IOException e) {
            check.conclude(Verification.Status.UNREADABLE, Causes.of(e));
            throw e;
        }
    }

    private Check checkOf(String name) throws NoSuchFileException {
        Check check = checks.get(name);
        if (check == null) throw new NoSuchFileException(name);
        return check;
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        return new Compared(checkOf(name));
    }

    private final class Compared extends SequentialUpload {
        private static final int BUFFER_BYTES = 128 * 1024;

        private final Check check;
        private @Nullable OpenFile file;
        private ByteBuffer ours = ByteBuffer.allocate(0);
        private long position;

        Compared(Check check) {
            super(Cancellation.NEVER);
            this.check = check;
        }

        @Override
        protected void start() {
            abandon(false);
            position = 0;
            check.finding = null;
            try {
                file = local.open(check.localPath);
                ours = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, file.size()));
            } catch (IOException e) {
                check.conclude(Verification.Status.UNREADABLE, Causes.of(e));
            }
        }

        @Override
        protected void append(ByteBuffer content) {
            OpenFile open = file;
            try {
                if (open != null && content.remaining() > open.size() - position) differs();
                while (open != null && check.finding == null && content.hasRemaining()) {
                    int bytes = Math.min(ours.capacity(), content.remaining());
                    open.readFully(position, ours.clear().limit(bytes));
                    if (!ours.flip().equals(content.slice(content.position(), bytes))) differs();
                    content.position(content.position() + bytes);
                    position += bytes;
                }
            } catch (IOException e) {
                check.conclude(Verification.Status.UNREADABLE, Causes.of(e));
            }
            content.position(content.limit());
        }

        @Override
        protected void end(FileInfo.Metadata metadata) {
            if (file != null && position < file.size()) differs();
            if (check.finding == null) check.conclude(Verification.Status.OK, "");
            abandon(false);
        }

        private void differs() {
            if (check.finding == null) check.conclude(Verification.Status.DIFFERENT, "");
        }

        @Override
        public void abandon(boolean keepPartial) {
            try {
                if (file != null) file.close();
            } catch (IOException onlyRead) {
                // Nothing was written, so nothing is lost.
            }
            file = null;
            ours = ByteBuffer.allocate(0);
        }
    }
}
