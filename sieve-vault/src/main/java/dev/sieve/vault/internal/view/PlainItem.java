package dev.sieve.vault.internal.view;

import dev.sieve.internal.folder.Shelf;
import dev.sieve.vault.internal.file.PlainView;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;

/** The verified plaintext of one version of a sealed file. */
public final class PlainItem implements Shelf.Item {
    public interface Unlocker {
        PlainView open() throws IOException;
    }

    private final Shelf.Item sealed;
    private final PlainView plain;

    /** Takes over {@code sealed}, and closes it even if it does not open. */
    public PlainItem(Shelf.Item sealed, Unlocker unlocker) throws IOException {
        this.sealed = sealed;
        try {
            plain = unlocker.open();
        } catch (IOException | RuntimeException e) {
            sealed.close();
            throw e;
        }
    }

    @Override
    public long size() {
        return plain.size();
    }

    @Override
    public ReadableByteChannel read(long position, long length) throws IOException {
        return plain.read(position, length);
    }

    @Override
    public String version() {
        return sealed.version();
    }

    @Override
    public Instant modified() {
        return sealed.modified();
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }
}
