package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;

/** A channel whose start can be looked at and read in lines, and whose rest is then read with no copy. */
public final class Input implements ReadableByteChannel {
    private static final int BUFFER_BYTES = 4096;

    private final ReadableByteChannel in;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private long position;
    private boolean ended;

    /** The channel must block. */
    public Input(ReadableByteChannel in) {
        this.in = in;
    }

    /** Returns how many bytes have been consumed. */
    public long position() {
        return position;
    }

    /** Returns the next bytes as ISO 8859-1, fewer only at the end, without consuming them. */
    public String peek(int bytes) throws IOException {
        fill(bytes);
        return new String(buffer.array(), buffer.position(), Math.min(bytes, buffer.remaining()), ISO_8859_1);
    }

    /** Returns the next bytes, fewer only at the end. */
    public byte[] take(int bytes) throws IOException {
        ByteBuffer taken = ByteBuffer.allocate(bytes);
        readFully(this, taken);
        return Arrays.copyOf(taken.array(), taken.position());
    }

    /** Returns text up to and with the next line feed. It lacks one at the end, or if it has reached the limit. */
    String line(int limit) throws IOException {
        StringBuilder line = new StringBuilder();
        char last = 0;
        while (last != '\n' && line.length() < limit && fill(1)) {
            last = (char) (buffer.get() & 0xff);
            line.append(last);
        }
        position += line.length();
        return line.toString();
    }

    private boolean fill(int bytes) throws IOException {
        while (buffer.remaining() < bytes && !ended) {
            ended = in.read(buffer.compact()) < 0;
            buffer.flip();
        }
        return buffer.remaining() >= bytes;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        int bytes;
        if (buffer.hasRemaining()) bytes = move(buffer, into);
        else bytes = ended ? -1 : in.read(into);
        position += Math.max(0, bytes);
        return bytes;
    }

    /** Fills a buffer, or says false because the channel ended first. */
    public static boolean readFully(ReadableByteChannel in, ByteBuffer into) throws IOException {
        while (into.hasRemaining()) {
            if (in.read(into) < 0) return false;
        }
        return true;
    }

    /** Moves as many bytes as there are and fit, and returns how many. */
    public static int move(ByteBuffer from, ByteBuffer to) {
        int bytes = Math.min(from.remaining(), to.remaining());
        to.put(from.slice(from.position(), bytes));
        from.position(from.position() + bytes);
        return bytes;
    }

    @Override
    public boolean isOpen() {
        return in.isOpen();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
