package dev.sieve.stores.internal.s3;

import dev.sieve.internal.text.Causes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * The body of one request, which a retry must be able to read again. A part may have gigabytes, so all but the smallest
 * go into a private temporary file, which loses its name at once.
 */
final class Spool implements AutoCloseable {
    static final String CONTENT_TYPE = "application/octet-stream";
    private static final int MAX_HEAP_BYTES = 64 * 1024;

    private byte[] heap = {};
    private @Nullable FileChannel file;
    private long size;

    long size() {
        return size;
    }

    /** Returns what keeping it costs, in bytes of heap. A descriptor and room on the disk count for some. */
    int cost() {
        return file == null ? heap.length : (int) Math.min(Integer.MAX_VALUE, Math.max(2 * MAX_HEAP_BYTES, size / 16));
    }

    /** Consumes the buffer. */
    void append(ByteBuffer content) throws IOException {
        int bytes = content.remaining();
        try {
            if (file == null && size + bytes > MAX_HEAP_BYTES) {
                file = FileChannel.open(
                        Files.createTempFile("sieve-s3", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                for (ByteBuffer first = ByteBuffer.wrap(heap); first.hasRemaining(); ) file.write(first);
                heap = new byte[0];
            }
            while (file != null && content.hasRemaining()) file.write(content);
        } catch (IOException e) {
            throw new IOException("its temporary file for S3 fails: " + Causes.of(e) + "; check java.io.tmpdir", e);
        }
        if (file == null) {
            heap = Arrays.copyOf(heap, heap.length + bytes);
            content.get(heap, (int) size, bytes);
        }
        size += bytes;
    }

    RequestBody body() {
        return RequestBody.fromContentProvider(this::fromStart, size, CONTENT_TYPE);
    }

    /** Returns the value of Content-MD5. It guards against accidents on the way, and not against an attacker. */
    String md5() throws IOException {
        return Md5Utils.md5AsBase64(fromStart());
    }

    private InputStream fromStart() {
        return file == null ? new ByteArrayInputStream(heap) : new FromStart(file);
    }

    @Override
    public void close() {
        try {
            if (file != null) file.close();
        } catch (IOException e) {
            // Nothing in it is needed any more.
        }
    }

    /** It has its own position, and closing it leaves the file open for a retry. */
    private static final class FromStart extends InputStream {
        private final FileChannel file;
        private final ByteBuffer buffer = ByteBuffer.allocate(MAX_HEAP_BYTES).flip();
        private long position;

        FromStart(FileChannel file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            return fill() ? buffer.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!fill()) return -1;
            int bytes = Math.min(length, buffer.remaining());
            buffer.get(into, offset, bytes);
            return bytes;
        }

        private boolean fill() throws IOException {
            if (buffer.hasRemaining()) return true;
            position += Math.max(0, file.read(buffer.clear(), position));
            return buffer.flip().hasRemaining();
        }
    }
}
