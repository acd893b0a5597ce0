package dev.sieve.internal.mark;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A list of ints that is written once and then read once. All but one page of it lives in a temporary file. */
public final class IntSpool implements Closeable {
    /** With read buffers of 1 MiB, only a file over 64 GiB needs the disk. */
    private static final int PAGE_BYTES = 256 * 1024;

    private static final int FIRST_BYTES = 256;

    private ByteBuffer page = ByteBuffer.allocate(FIRST_BYTES);
    private @Nullable FileChannel spill;
    private boolean reading;

    public void add(int fingerprint) throws IOException {
        if (!page.hasRemaining()) {
            if (page.capacity() < PAGE_BYTES)
                page = ByteBuffer.allocate(4 * page.capacity()).put(page.flip());
            else spillPage();
        }
        page.putInt(fingerprint);
    }

    public int next() throws IOException {
        if (!reading) {
            reading = true;
            if (spill != null) spillPage().position(0);
            page.flip();
        }
        if (!page.hasRemaining() && spill != null) {
            Document.of(spill).read(0, page.clear());
            page.flip();
        }
        return page.getInt();
    }

    private FileChannel spillPage() throws IOException {
        if (spill == null) {
            Path file = Files.createTempFile("sieve-check", null);
            spill = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        }
        page.flip();
        while (page.hasRemaining()) spill.write(page);
        page.clear();
        return spill;
    }

    @Override
    public void close() throws IOException {
        if (spill != null) spill.close();
    }
}
