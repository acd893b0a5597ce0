package dev.sieve.http.internal.edge;

import dev.sieve.SieveException;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.file.Envelope;
import dev.sieve.vault.internal.share.EdgeShare;
import dev.sieve.vault.internal.share.ShareFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows viewers by their credentials, and transforms stored headers for them. Any thread may call it; it blocks. */
public final class Edge {
    public static final int DEFAULT_CACHED_TRANSFORMS = 4096;

    /** Only {@link #admit} gives out shares, so the cache is of no use to a viewer who has been revoked. */
    private record Key(EdgeShare share, String name, FileInfo version) {}

    private final ShareFolder shares;
    private final Map<Key, String> transforms;

    /**
     * Reads the folder of shares.
     *
     * @param cachedTransforms how many to keep, since a player asks for many ranges of one file; 0 for none
     * @param log hears once of each file in the folder that is of no use
     */
    public Edge(Path shares, int cachedTransforms, Consumer<String> log) throws SieveException {
        this.shares = new ShareFolder(shares, log);
        transforms = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Key, String> eldest) {
                return size() > cachedTransforms;
            }
        });
    }

    /** Returns the share of the viewer who sent this Authorization header, or null if the folder has none now. */
    @Nullable
    EdgeShare admit(@Nullable String authorization) {
        byte[] credential = authorization == null ? null : EdgeProtocol.credentialIn(authorization);
        return credential == null ? null : shares.find(credential);
    }

    /** Returns the value of {@link EdgeProtocol#TRANSFORM_HEADER}. It takes a stored file, never a viewer's point. */
    String transform(EdgeShare share, String name, OpenFile stored) throws IOException {
        Key key = new Key(share, name, stored.info());
        String transform = transforms.get(key);
        if (transform == null) {
            transform =
                    EdgeProtocol.transform(share.transform(Envelope.read(stored).stanzas()));
            transforms.put(key, transform);
        }
        return transform;
    }
}
