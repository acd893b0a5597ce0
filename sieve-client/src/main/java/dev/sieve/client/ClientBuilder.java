package dev.sieve.client;

import dev.sieve.Delta;
import dev.sieve.OnExists;
import dev.sieve.Split;
import dev.sieve.TransferListener;
import dev.sieve.internal.Internal;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.SenderRules;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The choices for a {@link SieveClient}. A value out of range throws IllegalArgumentException. */
public final class ClientBuilder {
    private static final Duration MIN_TIMEOUT = Duration.ofSeconds(2);
    private static final int MAX_EXCLUDE_CHARS = 32 * 1024;

    private final Endpoint endpoint;
    private @Nullable Marking marking;
    private @Nullable Transport transport;
    private Split split = Split.ADAPTIVE;
    private int secureChannels = ClientOptions.ON_DEMAND;
    private int plainChannels = ClientOptions.ON_DEMAND;
    private boolean allowClear;
    private boolean inspectable;
    private boolean clearNames;
    private boolean checksum;
    private boolean compress;
    private boolean dryRun;
    private boolean removeSourceFiles;
    private boolean unsafeLinks;
    private Delta delta = Delta.AUTO;
    private boolean compressSecure;
    private boolean delete;
    private boolean deleteExcluded;
    private long maxDeletions = MirrorRules.UNLIMITED;
    private boolean update;
    private int modifyWindowSeconds;
    private boolean itemize;
    private boolean strict;
    private Preservation preserve = Preservation.NONE;
    private OnExists onExists = OnExists.REPLACE;
    private Excludes excludes = Excludes.of(List.of());
    private long bytesPerSecond;
    private int retries;
    private Duration timeout = Duration.ofMinutes(1);
    private TransferListener listener = TransferListener.NONE;

    ClientBuilder(String host, int port, Credentials credentials) {
        this(new Endpoint.Listening(host, port, credentials));
        require(port >= 1 && port <= 0xffff, "a port is from 1 to 65535");
    }

    ClientBuilder(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Says what may travel clear when sending. By default nothing does. */
    public ClientBuilder marking(Marking value) {
        marking = value;
        return this;
    }

    /** Lets a get bring clear what the server's marking calls public. */
    public ClientBuilder allowClear(boolean value) {
        allowClear = value;
        return this;
    }

    /**
     * Has the plain channels carry a redacted view of every document, for a monitor on the path. A transfer then fails
     * if they are blocked, and an interrupted file starts again from its first byte.
     */
    public ClientBuilder inspectable(boolean value) {
        inspectable = value;
        return this;
    }

    /** Adds each document's path to its view. It needs {@link #inspectable}. */
    public ClientBuilder clearNames(boolean value) {
        clearNames = value;
        return this;
    }

    /** Sets how lists are shared among channels. The default is {@link Split#ADAPTIVE}. */
    public ClientBuilder split(Split value) {
        split = value;
        return this;
    }

    /** Sets the number of TLS channels, 1 to 64. By default there is one, and a long link gets more. */
    public ClientBuilder secureChannels(int count) {
        require(count >= 1 && count <= Protocol.MAX_CHANNELS, "the number of secure channels is from 1 to 64");
        secureChannels = count;
        return this;
    }

    /** Sets the number of plain channels, 0 to 64. By default one opens for public text, and a long link gets more. */
    public ClientBuilder plainChannels(int count) {
        require(count >= 0 && count <= Protocol.MAX_CHANNELS, "the number of plain channels is from 0 to 64");
        plainChannels = count;
        return this;
    }

    /** Tells unchanged files by their content instead of their size and time. */
    public ClientBuilder checksum(boolean value) {
        checksum = value;
        return this;
    }

    /** Compresses what travels clear. */
    public ClientBuilder compress(boolean value) {
        compress = value;
        return this;
    }

    /** Compresses inside TLS. The sizes of frames then show how alike the secrets in them are. */
    public ClientBuilder compressSecure(boolean value) {
        compressSecure = value;
        return this;
    }

    /** Sets when only the changes to a file are sent. The default is {@link Delta#AUTO}. */
    public ClientBuilder delta(Delta value) {
        delta = value;
        return this;
    }

    /** Deletes at the destination what the source's folders lack, unless it is excluded. A server must allow that. */
    public ClientBuilder delete(boolean value) {
        delete = value;
        return this;
    }

    /** Deletes as {@link #delete} does, and the excluded names too. */
    public ClientBuilder deleteExcluded(boolean value) {
        deleteExcluded = value;
        return this;
    }

    /** Deletes at most this many names. If there are more, the report has a failure. */
    public ClientBuilder maxDeletions(long count) {
        require(count >= 0, "the number of deletions cannot be negative");
        maxDeletions = count;
        return this;
    }

    /** Passes over a file if the destination's is newer. */
    public ClientBuilder update(boolean value) {
        update = value;
        return this;
    }

    /** Takes two times for the same if their whole seconds differ by at most this. With 0, the default, they must be equal. */
    public ClientBuilder modifyWindow(int seconds) {
        require(seconds >= 0, "a window of time cannot be negative");
        modifyWindowSeconds = seconds;
        return this;
    }

    /** Tells the listener what changes about each entry, through {@link TransferListener#onChange}. */
    public ClientBuilder itemizeChanges(boolean value) {
        itemize = value;
        return this;
    }

    /** Counts a name that is passed over as failed. */
    public ClientBuilder strict(boolean value) {
        strict = value;
        return this;
    }

    /** Reports what would be transferred, and changes nothing. */
    public ClientBuilder dryRun(boolean value) {
        dryRun = value;
        return this;
    }

    /** Deletes each file that was sent once the server has it durably, unless it has changed since it was read. */
    public ClientBuilder removeSourceFiles(boolean value) {
        removeSourceFiles = value;
        return this;
    }

    /** Sets what a get does with a local file that differs. The default is {@link OnExists#REPLACE}. */
    public ClientBuilder onExists(OnExists value) {
        onExists = value;
        return this;
    }

    /** Lets a get store links that point out of the destination. */
    public ClientBuilder unsafeLinks(boolean value) {
        unsafeLinks = value;
        return this;
    }

    /** Leaves out the names that match any of these patterns, which are those of rsync's {@code --exclude}. */
    public ClientBuilder excludes(List<String> patterns) {
        require(
                String.join("", patterns).length() <= MAX_EXCLUDE_CHARS,
                "the exclude patterns are over 32768 characters");
        excludes = Excludes.of(patterns);
        return this;
    }

    /** Limits the rate over all channels together; 0, the default, is no limit. */
    public ClientBuilder bytesPerSecond(long value) {
        require(value >= 0, "a rate cannot be negative");
        bytesPerSecond = value;
        return this;
    }

    /** Sets how often to try again, with back-off, when the server is unreachable or lost. The default is 0. */
    public ClientBuilder retries(int count) {
        require(count >= 0, "the number of retries cannot be negative");
        retries = count;
        return this;
    }

    /** Sets how long a server may be silent: at least two seconds, and by default a minute. */
    public ClientBuilder timeout(Duration value) {
        require(value.compareTo(MIN_TIMEOUT) >= 0 && value.toDays() < 365, "a timeout is from 2 s to a year");
        timeout = value;
        return this;
    }

    /** Sets the one listener, which hears of every transfer of this client. */
    public ClientBuilder listener(TransferListener value) {
        listener = value;
        return this;
    }

    /** For Sieve's own tests and benchmarks. It is no part of the API. */
    @Internal
    public ClientBuilder transport(Transport value) {
        transport = value;
        return this;
    }

    /** Sets what is kept beside content, permissions and times. It is for the command, and no part of the API. */
    @Internal
    public ClientBuilder preserve(Preservation value) {
        preserve = value;
        return this;
    }

    /** Returns the client, which has not yet connected. */
    public SieveClient build() {
        Marker marker = (marking == null ? Marking.secureOnly() : marking).marker();
        require(inspectable || !clearNames, "clear names are part of a view, so they need an inspectable client");
        require(!inspectable || plainChannels != 0, "an inspectable client needs a plain channel");
        require(
                !inspectable || !endpoint.isSsh(),
                "ssh has no plain channel, so a monitor could inspect nothing; send to sieve serve instead");
        String hint = "";
        if (marking == null) hint = "it has <$S> tags, and goes wholly over TLS; --marked would send the rest clear";
        if (marker.exposesTagged())
            hint = "it has <$S> tags, which a policy alone ignores; add --marked to honour them";
        if (marker.equals(Marker.allPublic()))
            hint = "it has <$S> tags, which --public ignores; did you mean --marked?";
        if (endpoint.isSsh()) hint = "";
        MirrorRules mirror = mirrorRules();
        require(
                delta != Delta.ALWAYS || !marker.rewrites(),
                "changes cannot be sent while tags are stripped; choose one");
        SenderRules rules = new SenderRules(delta, compressSecure, mirror.deletes(), preserve.forSender());
        return new SieveClient(new ClientOptions(
                endpoint,
                transport == null ? Transport.best() : transport,
                new SendOptions(
                                marker,
                                split,
                                checksum,
                                compress,
                                removeSourceFiles && !dryRun,
                                bytesPerSecond,
                                hint,
                                rules)
                        .withView(inspectable, clearNames),
                secureChannels,
                endpoint.isSsh() ? 0 : plainChannels,
                allowClear,
                dryRun,
                excludes,
                new Destination.Rules(onExists, unsafeLinks, mirror.deletes()),
                new Mirroring(mirror, strict),
                retries,
                timeout,
                listener));
    }

    private MirrorRules mirrorRules() {
        boolean deletes = delete || deleteExcluded;
        require(
                !deletes || !removeSourceFiles,
                "deleting at the destination cannot be combined with removing source files, because "
                        + "the next run would delete the only copies; choose one");
        return new MirrorRules(
                deletes ? MirrorRules.Deletion.IN_FOLDERS : MirrorRules.Deletion.NONE,
                deletes && !deleteExcluded ? excludes.patterns() : List.of(),
                "",
                maxDeletions,
                update,
                modifyWindowSeconds,
                itemize,
                preserve);
    }

    private static void require(boolean holds, String rule) {
        if (!holds) throw new IllegalArgumentException(rule);
    }
}
