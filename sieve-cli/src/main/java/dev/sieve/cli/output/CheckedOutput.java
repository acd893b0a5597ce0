package dev.sieve.cli.output;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Standard output, whose first failure sticks, so that no caller can hide it and no output has a gap. */
final class CheckedOutput extends FilterOutputStream {
    final AtomicBoolean reported = new AtomicBoolean();
    private volatile @Nullable IOException failure;

    CheckedOutput(OutputStream out) {
        super(out);
    }

    @Nullable
    IOException failure() {
        return failure;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        check();
        try {
            out.write(bytes, offset, length);
            out.flush();
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    @Override
    public void flush() throws IOException {
        check();
    }

    private void check() throws IOException {
        IOException earlier = failure;
        if (earlier != null) throw new IOException(earlier);
    }
}
