package dev.sieve.client;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.client.Comparison.Check;
import dev.sieve.internal.Internal;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.Source;
import dev.sieve.internal.transfer.SourceItem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** Compares with what a send to this path would have stored. */
    public void run(String remotePath) throws SieveException {
        Consumer<FileResult> unsent = result -> {
            if (result.status() == FileResult.Status.FAILED)
                findings.accept(new Finding(result.path(), Status.UNREADABLE, result.detail()));
        };
        try (Source walk = Source.onDisk(List.of(root), client.options().excludes(), true, false);
                Backend local = DiskBackend.at(root.folder()).within("", Cancellation.NEVER)) {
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

    /** Tries each name that a file may be stored under, the usual one first. */
    private void settle(List<Check> batch, Backend local) throws SieveException {
        List<String> extensions = new ArrayList<>(decryption.extensions());
        extensions.add(encrypted ? extensions.size() : 0, "");
        for (String extension : extensions) {
            Map<String, Check> asked = new LinkedHashMap<>();
            for (Check check : batch) {
                Finding earlier = check.finding;
                // After a change of cipher, the file under the first extension is an old one.
                boolean open =
                        earlier == null || (encrypted && !extension.isEmpty() && earlier.status() == Status.DIFFERENT);
                if (open && (check.info.isFile() || extension.isEmpty()))
                    asked.put(remoteName.apply(check.name) + extension, check);
            }
            if (!asked.isEmpty())
                client.inSession(session -> ask(session, asked, encrypted != extension.isEmpty(), local));
        }
        for (Check check : batch) {
            Finding found = check.finding;
            findings.accept(found != null ? found : new Finding(check.name, Status.MISSING, ""));
        }
        batch.clear();
    }

    private void ask(ClientSession session, Map<String, Check> asked, boolean expectedForm, Backend local)
            throws SieveException {
        Backend comparison = new Comparison(local, asked, !encrypted);
        Download.looking(
                        client.options(),
                        List.of(remoteFolder),
                        List.copyOf(asked.keySet()),
                        !encrypted && expectedForm,
                        entry -> screen(entry, asked.get(entry.name()), expectedForm))
                .runQuietly(
                        session,
                        encrypted ? decryption.wrapper().apply(comparison) : comparison,
                        !encrypted,
                        result -> hear(result, asked.get(result.path())));
    }

    private @Nullable Verdict screen(Entry entry, @Nullable Check check, boolean expectedForm) {
        if (check == null) return RestoreScreen.EXCLUDED;
        if (entry.hasContent() && check.info.isFile() && expectedForm) {
            // Without a digest, the size and the time would decide.
            if (encrypted || entry.digest().length > 0) return null;
            check.conclude(Status.DIFFERENT, "it changed while the server read it");
        } else if (entry.hasContent() && check.info.isFile()) {
            check.conclude(
                    Status.DIFFERENT,
                    encrypted ? "it is stored without encryption" : "it is stored encrypted, and needs a key");
        } else if (entry.kind() == Entry.Kind.LINK && check.info.isLink()) {
            boolean same = RawPaths.of(entry.target().replace('\0', '?')).equals(RawPaths.of(check.info.target()));
            check.conclude(same ? Status.OK : Status.DIFFERENT, same ? "" : "the link points elsewhere");
        } else if (check.finding == null) {
            check.conclude(Status.DIFFERENT, "the server has another kind of file there");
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
