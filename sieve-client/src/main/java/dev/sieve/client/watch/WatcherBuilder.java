package dev.sieve.client.watch;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.Internal;
import dev.sieve.internal.store.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The choices for a {@link Watcher}. A value out of range throws IllegalArgumentException. */
public final class WatcherBuilder {
    /** A batch must be able to gather beside the files that settle or fail. */
    private static final int MAX_BATCH_SIZE = Backlog.MAX_FILES / 5;

    private static final Duration MAX_TIME = Duration.ofDays(365);

    final ClientBuilder client;
    final Path folder;
    final String remoteFolder;
    BatchRule rule = BatchRule.greedy();
    long settleNanos = TimeUnit.SECONDS.toNanos(2);
    long limitNanos = BatchRule.NEVER;
    long rescanNanos = TimeUnit.MINUTES.toNanos(1);
    boolean includeTemporary;

    @Nullable
    Path stateFile;

    @Nullable
    UnaryOperator<Backend> encryption;

    WatchListener listener = new WatchListener() {};

    WatcherBuilder(ClientBuilder client, Path folder, String remoteFolder) {
        this.client = client;
        this.folder = folder;
        this.remoteFolder = remoteFolder;
    }

    /** Sets when settled files leave. The default is greedy. A size rule takes up to 10,000 files. */
    public WatcherBuilder rule(BatchRule value) {
        if (value.kind() == BatchRule.Kind.SIZE && value.maxFiles() > MAX_BATCH_SIZE) {
            throw new IllegalArgumentException(
                    "a batch size of " + value.maxFiles() + " is too large for a watcher; give 1 to " + MAX_BATCH_SIZE);
        }
        rule = value;
        return this;
    }

    /** Sets for how long a file must be unchanged before it joins the queue. The default is two seconds. */
    public WatcherBuilder settle(Duration value) {
        settleNanos = nanos("a settle time", value, Duration.ZERO);
        return this;
    }

    /** Sends a file as it stands once it has kept changing for this long. By default it waits. */
    public WatcherBuilder settleLimit(Duration value) {
        limitNanos = nanos("a settle limit", value, Duration.ofMillis(100));
        return this;
    }

    /** Sets the time between walks of the whole folder, which find what no event told of. The default is a minute. */
    public WatcherBuilder rescan(Duration value) {
        rescanNanos = nanos("a rescan interval", value, Duration.ofMillis(100));
        return this;
    }

    /** Also sends files whose names are those of editors' and downloaders' temporary files. */
    public WatcherBuilder includeTemporary(boolean value) {
        includeTemporary = value;
        return this;
    }

    /** Records deliveries in a file, so that a restart does not send again what the receiver has moved away. */
    public WatcherBuilder stateFile(Path value) {
        stateFile = value;
        return this;
    }

    /** Sends the files as this wrapper shows them. It is no part of the API. */
    @Internal
    public WatcherBuilder encrypting(@Nullable UnaryOperator<Backend> wrapper) {
        encryption = wrapper;
        return this;
    }

    /** Sets the one listener, which hears of files, batches and notes. */
    public WatcherBuilder listener(WatchListener value) {
        listener = value;
        return this;
    }

    /**
     * Returns the watcher, which does nothing until it is run.
     *
     * @throws SieveException if the folder, the remote path or the state file is unusable, or the choices conflict
     */
    public Watcher build() throws SieveException {

        return new Watcher(this);
    }

    /** Refuses what would lose data or never end. */
    void check(SieveClient built, WatchedFolder tree) throws SieveException {
        if (limitNanos < settleNanos) throw usage("the settle limit is below the settle time; raise it");
        if (built.removesSourceFiles() && limitNanos != BatchRule.NEVER) {
            throw usage("with a settle limit, removing sources could delete a file that is still being "
                    + "written; drop one of the two options");
        }
        if (stateFile == null) return;
        if (built.removesSourceFiles()) throw usage("a watcher that removes its sources needs no state file; drop one");
        Path parent = stateFile.toAbsolutePath().getParent();
        try {
            if (parent == null || !parent.toRealPath().startsWith(tree.path(""))) return;
        } catch (IOException e) {
            return; // Opening it says what is wrong.
        }
        throw usage("the state file " + stateFile + " is in the watched folder; keep it elsewhere");
    }

    static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }

    private static long nanos(String what, Duration value, Duration least) {
        if (value.compareTo(least) >= 0 && value.compareTo(MAX_TIME) <= 0) return value.toNanos();
        throw new IllegalArgumentException(
                what + " is from " + least.toMillis() + " ms to " + MAX_TIME.toDays() + " days");
    }
}
