package dev.sieve.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** A text of any size that needs no memory: a megabyte of prose, repeated. No chunk's size divides that period. */
public record Plaintext(long bytes) {
    private static final ByteBuffer PERIOD =
            ByteBuffer.allocateDirect(Texts.MEGABYTE).put(Texts.prose(Texts.MEGABYTE));

    public static Plaintext ofMegabytes(int megabytes) throws IOException {
        if (megabytes < 1) throw new IOException("--megabytes must be at least 1");
        return new Plaintext((long) megabytes * Texts.MEGABYTE);
    }

    public ReadableByteChannel reader() {
        return new Cursor(bytes, Plaintext::at);
    }

    /** Throws unless what remains of a buffer is the text at a position. */
    public static void expect(long position, ByteBuffer found) throws IOException {
        for (int done = 0; done < found.remaining(); ) {
            ByteBuffer expected = at(position + done, found.remaining() - done);
            if (!expected.equals(found.slice(found.position() + done, expected.remaining()))) {
                throw new IOException("the plaintext came back wrong after byte " + (position + done));
            }
            done += expected.remaining();
        }
    }

    /** Returns a sink that refuses any other bytes, and fails to close unless it was given them all. */
    public WritableByteChannel checker() {
        return new WritableByteChannel() {
            private long position;

            @Override
            public int write(ByteBuffer found) throws IOException {
                int length = found.remaining();
                expect(position, found);
                found.position(found.limit());
                position += length;
                return length;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() throws IOException {
                if (position != bytes) throw new IOException(position + " bytes came back instead of " + bytes);
            }
        };
    }

    private static ByteBuffer at(long position, int most) {
        int offset = (int) (position % Texts.MEGABYTE);
        return PERIOD.slice(offset, Math.min(most, Texts.MEGABYTE - offset));
    }
}
