package dev.sieve.vault.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DisarmedLinks;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.TreeWalker;
import dev.sieve.internal.store.Upload;
import dev.sieve.internal.text.Causes;
import dev.sieve.vault.internal.file.Parallelism;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Encrypts or decrypts a tree into another, with its links, modes and times. A file that fails leaves no output. */
public final class FolderCipher {
    /** Encrypts or decrypts one file. */
    public interface Filter {
        void apply(ReadableByteChannel in, WritableByteChannel out, Parallelism parallelism) throws IOException;
    }

    private static final int FILES_PER_COMMIT = 256;
    private static final int STOP_WAIT_SECONDS = 3;

    /** Threads and large buffers would cost a small file more than its cipher does. */
    private static final int SMALL_BYTES = 1 << 20;

    private record Entry(String name, Upload upload, FileInfo info) {}

    private final Backend from;
    private final Backend to;
    private final @Nullable String extension;
    private final Filter filter;
    private final Parallelism parallelism;
    private final Consumer<String> notes;
    private final List<Entry> finished = new ArrayList<>();

    /** A folder ends after all that is in it, because storing that would change its time. */
    private final Deque<Entry> openFolders = new ArrayDeque<>();

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean stopped;
    private long failures;

    /**
     * Takes two backends that stay the caller's to close.
     *
     * @param extension is added to each file's name; if it is null, an encrypted file's extension is taken off
     * @param notes hears of each entry that failed or was passed over
     */
    public FolderCipher(
            Backend from,
            Backend to,
            @Nullable String extension,
            Filter filter,
            Parallelism parallelism,
            Consumer<String> notes) {
        this.from = from;
        this.to = to;
        this.extension = extension;
        this.filter = filter;
        this.parallelism = parallelism;
        this.notes = notes;
    }

    /** Fills a folder of the second backend, and returns how many entries failed. */
    public long run(String folder) throws IOException {
        try (TreeWalker walker = new TreeWalker(from)) {
            walker.enter("");
            openFolders.push(start("", folder, requireNonNull(from.stat(""))));
            for (Backend.Child child = walker.next(); child != null; child = walker.next()) {
                while (!Names.isBelow(openFolders.element().name(), child.name()) && openFolders.size() > 1)
                    endFolder();
                try {
                    if (child.failure() != null) throw child.failure();
                    copy(child.name(), Names.join(folder, child.name()), requireNonNull(child.info()), walker);
                } catch (IOException e) {
                    fail(child.name(), e);
                }
                if (finished.size() >= FILES_PER_COMMIT) commit();
            }
            while (!openFolders.isEmpty()) endFolder();
            commit();
            return failures;
        } finally {
            finished.forEach(entry -> entry.upload().abandon(false));
            ended.countDown();
        }
    }

    /** Stops the work from another thread, and gives it a moment to remove its unfinished files. */
    public void stop() {
        stopped = true;
        try {
            boolean unused = ended.await(STOP_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkRunning() throws SieveException {
        if (stopped) throw new SieveException(SieveException.Kind.OTHER, "it was stopped; run it again");
    }

    private Entry start(String name, String place, FileInfo info) throws IOException {
        String target = extension == null ? DisarmedLinks.original(info.target()) : info.target();
        return new Entry(name, to.create(place, FileInfo.of(info.kind(), 0, info.metadata(), target)), info);
    }

    private void copy(String name, String place, FileInfo info, TreeWalker walker) throws IOException {
        if (info.isFile()) {
            copyFile(name, place);
        } else if (info.isFolder()) {
            openFolders.push(start(name, place, info));
            walker.enter(name);
        } else if (info.isLink()) {
            String rival =
                    extension == null ? EncryptedNames.resolve(from, name) : EncryptedNames.withoutExtension(name);
            FileInfo file = rival.equals(name) ? null : from.stat(rival);
            if (file != null && file.isFile()) throw new IOException("the file beside it gets its name; rename one");
            finish(start(name, place, info));
        } else {
            notes.accept(name + ": skipped: a device, pipe or socket");
        }
    }

    private void copyFile(String name, String place) throws IOException {
        String plain = EncryptedNames.withoutExtension(name);
        if (extension == null && (plain.equals(name) || Names.fault(plain) != null))
            throw new IOException("its name is not that of an encrypted file; decrypt or copy it by itself");
        if (extension == null && !EncryptedNames.resolve(from, plain).equals(name)) {
            notes.accept(name + ": skipped: it has a newer copy under another cipher");
            return;
        }
        String target = extension == null ? EncryptedNames.withoutExtension(place) : place + extension;
        try (OpenFile file = from.open(name);
                ReadableByteChannel in = file.read(0, file.size())) {
            Upload upload = to.create(
                    target, FileInfo.of(FileInfo.Kind.STREAM, -1, file.info().metadata(), ""));
            try {
                upload.begin(0);
                UploadChannel out = new UploadChannel(upload, this::checkRunning);
                filter.apply(in, out, file.size() < SMALL_BYTES ? new Parallelism(1, 1) : parallelism);
                if (file.hasChanged()) throw new IOException("it changed while it was read; run this again");
                upload.finish(out.position(), file.info().metadata());
                finished.add(new Entry(name, upload, file.info()));
            } catch (IOException | RuntimeException e) {
                upload.abandon(false);
                throw e;
            }
        }
    }

    private void endFolder() throws IOException {
        finish(openFolders.pop());
    }

    private void finish(Entry entry) throws IOException {
        entry.upload().finish(0, entry.info().metadata());
        finished.add(entry);
    }

    private void commit() throws IOException {
        List<Entry> entries = List.copyOf(finished);
        finished.clear();
        List<Backend.Committed> results =
                to.commit(entries.stream().map(Entry::upload).toList(), OnExists.REPLACE);
        for (int i = 0; i < entries.size(); i++) {
            IOException failure = results.get(i).failure();
            if (failure != null) fail(entries.get(i).name(), failure);
        }
    }

    private void fail(String name, IOException failure) throws IOException {
        if (failure instanceof SieveException known && DecryptingUpload.ofThisFile(known) instanceof SieveException)
            throw known;
        failures++;
        notes.accept((name.isEmpty() ? "." : name) + ": " + Causes.of(failure));
    }
}
