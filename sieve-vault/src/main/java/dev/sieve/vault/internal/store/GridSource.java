package dev.sieve.vault.internal.store;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.folder.Root;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the files in GridFS as if their names were paths. In name order, a folder's files stand together. */
final class GridSource implements Source {
    private static final int PAGE_NAMES = 256;
    private static final int FOLDER_MODE = 0700;

    private final Bucket bucket;
    private final String home;
    private final Iterator<Root> roots;
    private final Excludes excludes;
    private final boolean recursive;
    private final Link link;

    private final Deque<Item> found = new ArrayDeque<>();
    /** The places of the roots that are done, by their names in the transfer. */
    private final Map<String, List<String>> done = new HashMap<>();

    private String lastFolder = "";
    private @Nullable Root walking;
    private String nextName = "";

    GridSource(Bucket bucket, String home, List<Root> roots, Excludes excludes, boolean recursive, Link link) {
        this.bucket = bucket;
        this.home = home;
        this.roots = roots.iterator();
        this.excludes = excludes;
        this.recursive = recursive;
        this.link = link;
    }

    @Override
    public @Nullable Item next(Consumer<FileResult> unsent) {
        try {
            while (found.isEmpty()) {
                if (walking != null) advance(walking, unsent);
                else if (roots.hasNext()) start(roots.next(), unsent);
                else return null;
            }
            return found.remove();
        } catch (SieveException lost) {
            link.cancel(lost);
            return null;
        }
    }

    private void start(Root root, Consumer<FileResult> unsent) throws SieveException {
        String place = Names.join(home, root.within());
        boolean possible = Bucket.admits(place);
        GridFile file = possible && !root.opened() ? bucket.find(place) : null;
        if (file == null && !root.within().isEmpty() && !(possible && bucket.isFolder(place))) {
            unsent.accept(Source.unreadable(root.shown(), new NoSuchFileException(null)));
        } else if (file != null) {
            offer(root.name(), file, unsent);
            finish(root);
        } else if (enter(root.name(), Instant.now()) && (recursive || root.opened())) {
            walking = root;
            nextName = prefixOf(root);
        }
    }

    private String prefixOf(Root root) {
        String place = Names.join(home, root.within());
        return place.isEmpty() ? "" : place + "/";
    }

    private void advance(Root root, Consumer<FileResult> unsent) throws SieveException {
        String prefix = prefixOf(root);
        List<GridFile> page = bucket.from(nextName, PAGE_NAMES);
        for (GridFile file : page) {
            if (!file.name().startsWith(prefix)) {
                finish(root);
                return;
            }
            if (Names.compare(file.name(), nextName) < 0) continue;
            String rest = file.name().substring(prefix.length());
            int slash = recursive ? -1 : rest.indexOf('/');
            if (slash < 0) {
                offer(Names.join(root.name(), rest), file, unsent);
                nextName = Bucket.after(file.name());
            } else {
                enter(Names.join(root.name(), rest.substring(0, slash)), file.modified());
                nextName = Bucket.beyond(prefix + rest.substring(0, slash));
            }
        }
        if (page.size() < PAGE_NAMES) finish(root);
    }

    private void finish(Root root) {
        done.computeIfAbsent(root.name(), name -> new ArrayList<>()).add(Names.join(home, root.within()));
        walking = null;
    }

    private void offer(String name, GridFile file, Consumer<FileResult> unsent) throws SieveException {
        if (!enter(Names.parent(name), file.modified()) || excludes.matches(name, false)) return;
        String earlier = earlierUnder(name);
        if (earlier == null) {
            found.add(new GridDownload(new GridItem(bucket, file), name, link));
        } else if (!earlier.equals(file.name())) {
            IOException clash = new IOException("an earlier source has the same name; get it to another folder");
            unsent.accept(Source.unreadable(name, clash));
        }
    }

    /** Returns the file that an earlier root has offered under a name, which a second would silently replace. */
    private @Nullable String earlierUnder(String name) throws SieveException {
        for (String prefix = name; ; prefix = Names.parent(prefix)) {
            String rest = name.substring(prefix.isEmpty() ? 0 : Math.min(name.length(), prefix.length() + 1));
            if (!recursive && rest.contains("/")) return null;
            for (String place : done.getOrDefault(prefix, List.of())) {
                if (bucket.find(Names.join(place, rest)) != null) return Names.join(place, rest);
            }
            if (prefix.isEmpty()) return null;
        }
    }

    /** Offers a folder and those above it, unless they have just been offered, and says if none is excluded. */
    private boolean enter(String folder, Instant modified) {
        if (folder.isEmpty() || (lastFolder + "/").startsWith(folder + "/")) return true;
        if (!enter(Names.parent(folder), modified) || excludes.matches(folder, true)) return false;
        found.add(new Folder(new Entry(Entry.Kind.FOLDER, folder, 0, new Attributes(FOLDER_MODE, modified), "")));
        lastFolder = folder;
        return true;
    }

    private record Folder(Entry entry) implements Item {
        @Override
        public OpenFile open() throws IOException {
            throw new IOException("it is a folder");
        }

        @Override
        public void remove() throws IOException {
            throw new IOException("a get removes nothing");
        }
    }
}
