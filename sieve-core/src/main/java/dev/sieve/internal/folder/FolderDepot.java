package dev.sieve.internal.folder;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A served folder. */
public class FolderDepot implements Depot {
    private final Path root;

    /** Finds the folder, making it first if that is wanted. */
    public FolderDepot(Path folder, boolean create) throws SieveException {
        try {
            root = (create && !Files.isDirectory(folder) ? Files.createDirectories(folder) : folder).toRealPath();
            if (!Files.isDirectory(root)) throw new NotDirectoryException(null);
        } catch (IOException e) {
            String cause = e instanceof FileAlreadyExistsException ? "not a folder" : Causes.of(e);
            throw new SieveException(
                    SieveException.Kind.USAGE, "cannot serve " + folder + ": " + cause + "; name another folder", e);
        }
    }

    /** Returns the folder, by a path that holds no link. */
    protected final Path root() {
        return root;
    }

    @Override
    public final Inbox receive(String home, Request.Put request, FolderStore.Rules rules, @Nullable Seal seal)
            throws SieveException {
        return new FolderStore(folderOf(home), request, rules, seal);
    }

    @Override
    public final Source send(String home, List<Root> roots, Excludes excludes, boolean recursive, Link link)
            throws SieveException {
        Path folder = folderOf(home);
        List<Root> here = new ArrayList<>();
        for (Root each : roots) here.add(new Root(folder, each.within(), each.name(), each.shown(), each.opened()));
        return new FolderSource(here, excludes, recursive);
    }

    @Override
    public final void sweep(Duration keepPartial) {
        TempFiles.sweep(root, Integer.MAX_VALUE, keepPartial);
    }

    /** Makes a home, durably, if need be. */
    private Path folderOf(String home) throws SieveException {
        if (home.isEmpty()) return root;
        try {
            Path folder = new Folders(root).make(home, false);
            Stat.force(root);
            return folder;
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.STORAGE, "cannot make the folder " + home + ": " + Causes.of(e), e);
        }
    }
}
