package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.client.Comparison.Check;
import dev.sieve.internal.Internal;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.FollowingBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.Source;
import dev.sieve.internal.transfer.SourceItem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Compares local files with a server's by content, and changes neither. It walks the local tree and asks for its names a
 * batch at a time, so a server that says nothing of a file cannot make it pass.
 */
@Internal
public final class Verification {
    static final int BATCH_NAMES = 1000;

    private static final String PASSED_OVER = "a link that points outside is sent only with -a";
    private static final String OTHER_KIND = "the server has another kind of file there";

    public enum Status {
        OK,
        MISSING,
        DIFFERENT,
        /** The stored file does not decrypt, or the server cannot read it. */
        DAMAGED,
        /** The local file cannot be read. */
        UNREADABLE
    }

    /** What was found for a file or link. The detail may be empty. */
    public record Finding(String path, Status status, String detail) {}

    private final SieveClient client;
    private final Root root;
    private final Decryption decryption;
    private final boolean encrypted;
    private final Consumer<Finding> findings;

    private String remoteFolder = "";
    private UnaryOperator<String> remoteName = UnaryOperator.identity();

    /** Unless {@code encrypted}, the decryption's extensions serve only to explain a missing file. */
    public Verification(
            SieveClient client, String local, Decryption decryption, boolean encrypted, Consumer<Finding> findings) {
        this.client = client;
        this.root = Root.parse(local);
        this.decryption = decryption;
        this.encrypted = encrypted;
        this.findings = findings;
    }

    /** Compares with what a send to this path would have stored, with or without {@code --copy-links}. */
    public void run(String remotePath, boolean copyLinks) throws SieveException {
        Consumer<FileResult> unsent = result -> {
            if (result.status() == FileResult.Status.FAILED)
                findings.accept(new Finding(result.path(), Status.UNREADABLE, result.detail()));
        };
        Backend disk = DiskBackend.at(root.folder());
        try (Source walk = Source.onDisk(List.of(root), client.options().excludes(), true, false)
                        .preserving(new Preservation(Set.of(), Set.of(), false, copyLinks, List.of()));
                Backend local = (copyLinks ? new FollowingBackend(disk) : disk).within("", Cancellation.NEVER)) {
            SourceItem item = walk.next(unsent);
            if (item == null) return;
            boolean folder = item.entry().kind() == Entry.Kind.FOLDER;
            client.inSession(session -> locate(new Lookup(client.options(), session), remotePath, folder));
            List<Check> batch = new ArrayList<>();
            for (; item != null; item = walk.next(unsent)) {
                if (item.entry().kind() != Entry.Kind.FOLDER) batch.add(checkOf(item.entry()));
                if (batch.size() == BATCH_NAMES) settle(batch, local);
            }
            settle(batch, local);
        }
    }

    private void locate(Lookup lookup, String path, boolean folder) throws SieveException {
        remoteFolder = SieveClient.checked(path);
        if (!folder && !lookup.isFolder(path)) {
            String last = Names.last(path);
            // The stored file may be named with its extension, unless the local one has that too.
            boolean typedInFull = encrypted && decryption.plainName(root.name()) == null;
            String name = typedInFull && decryption.plainName(last) != null
                    ? requireNonNull(decryption.plainName(last))
                    : last;
            remoteFolder = path.substring(0, path.length() - last.length());
            remoteName = unused -> name;
        } else if (folder && !root.name().isEmpty() && !lookup.isFolder(Names.join(path, root.name()))) {
            // A send would have made that folder, so the path must be the copy itself.
            remoteName = name -> Names.below(root.name(), name);
        }
    }

    private Check checkOf(Entry entry) {
        FileInfo.Metadata metadata = new FileInfo.Metadata(
                entry.attributes().mode(), entry.attributes().modified());
        FileInfo info = FileInfo.of(FileInfo.Kind.valueOf(entry.kind().name()), entry.size(), metadata, entry.target());
        return new Check(entry.name(), Names.join(root.within(), Names.below(root.name(), entry.name())), info);
    }

    private void settle(List<Check> batch, Backend local) throws SieveException {
        if (batch.isEmpty()) return;
        Map<String, Check> checks = new LinkedHashMap<>();
        for (Check check : batch) checks.put(remoteName.apply(check.name), check);
        client.inSession(session -> {
            if (encrypted) checkEncrypted(session, checks, local);
            else checkPlain(session, checks, local);
        });
        for (Check check : batch) {
            Finding found = check.finding;
            boolean outside = check.info.isLink() && !Names.staysInside(check.name, check.info.target());
            findings.accept(
                    found != null ? found : new Finding(check.name, Status.MISSING, outside ? PASSED_OVER : ""));
        }
        batch.clear();
    }

    private void checkPlain(ClientSession session, Map<String, Check> checks, Backend local) throws SieveException {
        compare(session, checks, local);
        List<String> absent = new ArrayList<>();
        checks.forEach((name, check) -> {
            if (check.finding == null && check.info.isFile()) absent.add(name);
        });
        Map<String, Entry> stored = new Lookup(client.options(), session).inAnyForm(remoteFolder, absent, decryption);
        for (String name : absent) {
            if (!Lookup.newest(name, stored, decryption).equals(name))
                requireNonNull(checks.get(name))
                        .conclude(Status.DIFFERENT, "it is stored encrypted, and needs a key; give --identity");
        }
    }

    /**
     * Compares the stored files that a restore would use. They are all chosen before any is compared, because a request
     * that depended on the content would tell the server whether a forged file was a good guess.
     */
    private void checkEncrypted(ClientSession session, Map<String, Check> checks, Backend local) throws SieveException {
        Map<String, Entry> stored =
                new Lookup(client.options(), session).inAnyForm(remoteFolder, List.copyOf(checks.keySet()), decryption);
        Map<String, Check> asked = new LinkedHashMap<>();
        checks.forEach((name, check) -> {
            String newest = Lookup.newest(name, stored, decryption);
            boolean hasEncrypted = !newest.equals(name);
            Entry bare = stored.get(name);
            if (bare != null && !bare.hasContent()) {
                if (hasEncrypted) check.conclude(Status.DIFFERENT, RestoreScreen.TWO_KINDS);
                else asked.put(name, check);
            } else if (hasEncrypted) {
                asked.put(newest, check);
            } else if (bare != null && decryption.plainName(name) == null) {
                check.conclude(Status.DIFFERENT, check.info.isFile() ? "it is stored without encryption" : OTHER_KIND);
            } else {
                // The answer shows whether the file is missing, or only out of the server's reach.
                String usual =
                        check.info.isFile() ? name + decryption.extensions().get(0) : name;
                if (!stored.containsKey(usual) && !Names.isTooLong(usual)) asked.put(usual, check);
            }
        });
        compare(session, asked, local);
    }

    private void compare(ClientSession session, Map<String, Check> asked, Backend local) throws SieveException {
        if (asked.isEmpty()) return;
        Backend comparison = new Comparison(local, asked, !encrypted);
        Download.looking(
                        client.options(),
                        List.of(remoteFolder),
                        List.copyOf(asked.keySet()),
                        !encrypted,
                        entry -> screen(entry, asked.get(entry.name())))
                .runQuietly(
                        session,
                        encrypted ? decryption.wrapper().apply(comparison) : comparison,
                        !encrypted,
                        result -> hear(result, asked.get(result.path())));
    }

    private @Nullable Verdict screen(Entry entry, @Nullable Check check) {
        if (check == null) return RestoreScreen.EXCLUDED;
        if (entry.hasContent() && check.info.isFile()) {
            // Without a digest, the size and the time would decide.
            if (encrypted || entry.digest().length > 0) return null;
            check.conclude(Status.DIFFERENT, "it changed while the server read it");
        } else if (entry.kind() == Entry.Kind.LINK && check.info.isLink()) {
            boolean same = RawPaths.of(entry.target().replace('\0', '?')).equals(RawPaths.of(check.info.target()));
            check.conclude(same ? Status.OK : Status.DIFFERENT, same ? "" : "the link points elsewhere");
        } else if (check.finding == null) {
            check.conclude(Status.DIFFERENT, OTHER_KIND);
        }
        return RestoreScreen.EXCLUDED;
    }

    private void hear(FileResult result, @Nullable Check check) {
        if (check == null || result.outcome() == FileResult.Outcome.INTERRUPTED) return;
        Finding known = check.finding;
        if (known != null && known.status() == Status.UNREADABLE) return;
        if (result.status() == FileResult.Status.FAILED) {
            boolean absent = result.detail().contains("no such file or folder")
                    || result.detail().contains("not a folder");
            if (!absent) check.conclude(Status.DAMAGED, result.detail());
        } else if (!encrypted && result.outcome() == FileResult.Outcome.UNCHANGED) {
            check.conclude(Status.OK, "");
        } else if (!encrypted && result.outcome() == FileResult.Outcome.STORED) {
            check.conclude(Status.DIFFERENT, "");
        }
    }
}
