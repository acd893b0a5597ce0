package dev.sieve.vault.internal.backend;

import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.file.PlainView;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** The verified plaintext of an encrypted file. Its description is that of the stored file, apart from the size. */
public final class PlainFile implements OpenFile {
    public interface Unlocker {
        PlainView open() throws IOException;
    }

    private final PlainView plain;
    private final FileInfo info;

    /** Takes over {@code stored}, and closes it even if it does not open. */
    public PlainFile(OpenFile stored, Unlocker unlocker) throws IOException {
        try {
            plain = unlocker.open();
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
        info = CiphertextView.withSize(stored.info(), plain.size());
    }

    @Override
    public FileInfo info() {
        return info;
    }

    @Override
    public ReadableByteChannel read(long position, long length) throws IOException {
        return plain.read(position, length);
    }

    @Override
    public void readFully(long position, ByteBuffer into) throws IOException {
        if (into.remaining() > size() - position) throw new EOFException("it is shorter than was asked for");
        try (ReadableByteChannel range = read(position, into.remaining())) {
            Input.readFully(range, into);
        }
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }
}
