package dev.sieve.client.watch;

import static java.util.Objects.requireNonNull;

import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** A walk of one folder and all below it, an entry at a time, so that it can pause. It holds only the way down. */
final class Walk implements AutoCloseable {
    /** Hears what a walk finds. */
    interface Finds {
        /** Called before the folder is listed, so that a file is either in the listing or in an event. */
        void folder(String name);

        void file(String name, Look look);

        void unreadable(String name, IOException cause);
    }

    private record Level(String name, DirectoryStream<Path> stream, Iterator<Path> entries) {}

    private final Tree tree;
    private final Finds finds;
    private final Deque<Level> levels = new ArrayDeque<>();

    Walk(Tree tree, String folder, Finds finds) {
        this.tree = tree;
        this.finds = finds;
        try {
            if (folder.isEmpty() || tree.look(folder).kind() == Look.Kind.FOLDER) enter(folder);
        } catch (IOException e) {
            failed(folder, e);
        }
    }

    /** Deals with one more entry, and returns false at the end. */
    boolean step() {
        Level level = levels.peek();
        if (level == null) return false;
        try {
            if (level.entries().hasNext()) visit(level.name(), level.entries().next());
            else leave();
        } catch (DirectoryIteratorException e) {
            failed(level.name(), requireNonNull(e.getCause()));
            leave();
        }
        return true;
    }

    private void visit(String folder, Path path) {
        String name = Names.join(folder, RawPaths.text(requireNonNull(path.getFileName())));
        try {
            Look look = Look.at(path);
            if (!tree.counts(name, look)) return;
            if (look.kind() == Look.Kind.FOLDER) enter(name);
            else finds.file(name, look);
        } catch (IOException e) {
            failed(name, e);
        }
    }

    @SuppressWarnings("StreamResourceLeak") // It is closed on leaving.
    private void enter(String name) throws IOException {
        finds.folder(name);
        DirectoryStream<Path> stream = Files.newDirectoryStream(tree.path(name));
        levels.push(new Level(name, stream, stream.iterator()));
    }

    private void failed(String name, IOException cause) {
        if (!(cause instanceof NoSuchFileException)) finds.unreadable(name, cause);
    }

    private void leave() {
        try {
            levels.pop().stream().close();
        } catch (IOException onlyRead) {
            // Nothing was written, so nothing is lost.
        }
    }

    @Override
    public void close() {
        while (!levels.isEmpty()) leave();
    }
}
