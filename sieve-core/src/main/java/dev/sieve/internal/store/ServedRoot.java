package dev.sieve.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/**
 * A served folder, which is checked each time that it is opened. If its drive is unmounted, files must not be
 * acknowledged in the bare mount point.
 */
final class ServedRoot extends DiskRoot {
    /** Is empty if the folder has to stay the same one. A marker may also be found on a drive that is mounted anew. */
    private final String marker;

    private final FileInfo atStart;

    private ServedRoot(Path folder, String marker) throws IOException {
        super(folder.toRealPath());
        this.marker = marker;
        preferDescriptors();
        try (Directory root = super.open()) {
            FileInfo self = root.stat(Directory.SELF);
            if (self == null) throw new NoSuchFileException(null);
            atStart = self;
        }
    }

    static ServedRoot of(Path folder, boolean create) throws SieveException {
        try {
            if (create && !Files.isDirectory(folder)) Files.createDirectories(folder);
            return new ServedRoot(folder, "");
        } catch (IOException e) {
            String cause = e instanceof FileAlreadyExistsException ? "not a folder" : Causes.of(e);
            throw new SieveException(
                    SieveException.Kind.USAGE, "cannot serve " + folder + ": " + cause, "name another folder", e);
        }
    }

    static ServedRoot marked(Path folder, String marker) throws SieveException {
        try {
            ServedRoot root = new ServedRoot(folder, marker);
            root.check();
            return root;
        } catch (IOException e) {
            String cause = e instanceof SieveException ? "it lacks the marker " + marker : Causes.of(e);
            throw new SieveException(
                    SieveException.Kind.STORAGE,
                    "cannot serve " + folder + ": " + cause,
                    "mount its drive, or create the marker if this is the right folder",
                    e);
        }
    }

    @Override
    boolean isServed() {
        return true;
    }

    @Override
    void check() throws IOException {
        open().close();
    }

    @Override
    boolean isMarker(String name) {
        return name.equals(marker);
    }

    @Override
    Directory open() throws IOException {
        Directory root;
        try {
            root = super.open();
        } catch (NoSuchFileException | NotDirectoryException gone) {
            throw changed();
        }
        try {
            FileInfo found = root.stat(marker.isEmpty() ? Directory.SELF : marker);
            if (found == null || (marker.isEmpty() && !found.isSameFile(atStart))) throw changed();
            return root;
        } catch (IOException e) {
            root.close();
            throw e;
        }
    }

    /** A client reads this, so it does not say where the folder is. */
    private SieveException changed() {
        return new SieveException(
                SieveException.Kind.STORAGE,
                marker.isEmpty()
                        ? "the served folder has been unmounted, removed or replaced since the server started"
                        : "the served folder lacks its marker file, so its drive may not be mounted",
                "ask its admin to check the drive" + (marker.isEmpty() ? " and restart the server" : ""),
                null);
    }
}
