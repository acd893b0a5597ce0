package dev.sieve.keys;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows a file of certificate revocation lists, PEM or DER, of at most 16 MiB. Thread-safe; a call costs one
 * {@code stat} unless the file has changed.
 *
 * <p>It fails closed: while the file cannot be read or verified, nobody is admitted, and removing the file changes
 * nothing. It does not notice an older list put back in place of a newer, and ignores a list's next-update date.
 */
@Internal
public final class RevocationList {
    /** The JDK's objects for a list take about 15 times its size, and a new list is read beside the old. */
    private static final int HEAP_PER_BYTE = 48;

    private final Path file;
    private final List<X509Certificate> trusted;
    private final Trust clients;
    private final String stampAttributes;

    // Guarded by this.
    private Map<String, Object> stamp = Map.of();
    private Revocations revocations = Revocations.NONE;
    private @Nullable String fault;

    private RevocationList(Path file, Credentials server) throws SieveException {
        this.file = file;
        trusted = server.trusted();
        clients = server.trustForClients();
        // The change time also tells of a chmod, and of a rewrite that kept the size and the modification time.
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        this.stampAttributes = (unix ? "unix:ctime," : "") + "isRegularFile,fileKey,size,lastModifiedTime";
    }

    /**
     * Starts to follow {@code file}, which revokes nobody until it first exists.
     *
     * @param server each list must be signed by an authority that it trusts, or by an intermediate that chains to one
     *     and whose certificate is in the file or in a client's chain
     */
    public static RevocationList follow(Path file, Credentials server) throws SieveException {
        RevocationList list = new RevocationList(file, server);
        list.refresh();
        return list;
    }

    /** Returns why the holder of {@code chain} is not admitted, in words fit to send to it, or nothing if it is. */
    public synchronized Optional<String> objection(List<X509Certificate> chain) {
        refresh();
        if (!revocations.isVerified()) revocations = revocations.verifiedWith(trusted, chain);
        if (fault != null || !revocations.isVerified()) {
            return Optional.of("the server cannot use its revocation list and admits nobody; tell its operator");
        }
        for (X509Certificate certificate : chain) {
            if (revocations.revokes(certificate)) {
                return Optional.of("the certificate '" + Printable.of(Credentials.nameOf(certificate))
                        + "' is revoked; ask the server's operator for a new one");
            }
        }
        // A client need not show the intermediates that the server knows, and would not show a revoked one.
        if (revocations.lists().isEmpty() || clients.hasPath(chain, revocations::revokes)) return Optional.empty();
        return Optional.of("the CA that issued the certificate '" + Printable.of(Credentials.nameOf(chain.get(0)))
                + "' is revoked or no longer valid; ask the server's operator for a new one");
    }

    /** Returns, for the operator, why nobody is admitted, or nothing if the list is in order. */
    public synchronized Optional<String> problem() {
        refresh();
        if (fault == null && revocations.isVerified()) return Optional.empty();
        String advice = fault != null
                ? fault + "; nobody is admitted until a good list is put there"
                : "it is not signed by a trusted CA; nobody is admitted until it is replaced, or its signer's"
                        + " certificate is appended to it";
        return Optional.of(Printable.of("cannot use the revocation list " + file + ": " + advice));
    }

    private synchronized void refresh() {
        try {
            // Taken before the read, so that a change during the read is seen by the next call.
            Map<String, Object> current = Files.readAttributes(file, stampAttributes);
            if (current.equals(stamp)) return;
            if (!Objects.equals(current.get("isRegularFile"), true)) throw new IOException("it is not a regular file");
            if (current.get("size") instanceof Long size) checkSize(size);
            adopt(KeyFiles.read(file, KeyFiles.MAX_LIST_MIB));
            stamp = current;
        } catch (NoSuchFileException e) {
            stamp = Map.of(); // Deleting the list must not readmit anyone, so all else stays.
        } catch (IOException e) {
            stamp = Map.of(); // The cause may pass with the file unchanged, as a lack of descriptors does.
            fault = Causes.of(e);
        }
    }

    private static void checkSize(long bytes) throws IOException {
        if (bytes > KeyFiles.MAX_LIST_MIB << 20)
            throw new IOException("it is larger than " + KeyFiles.MAX_LIST_MIB + " MiB");
        if (bytes > Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE)
            throw new IOException("it is too large for this heap (JAVA_OPTS=-Xmx1g holds any)");
    }

    private void adopt(byte[] content) {
        try {
            revocations = Revocations.parse(content, trusted);
            fault = null;
        } catch (IOException e) {
            fault = Causes.of(e);
        }
    }
}
