package dev.sieve.http.internal.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.http.internal.player.Catalog;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.vault.internal.backend.PlainFile;
import dev.sieve.vault.internal.file.PlainView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A folder on an edge, as verified plaintext. The listing is only the edge's word. */
public final class EdgeCatalog implements Catalog {
    /** A full page of the longest names, each byte of them escaped. */
    private static final int MAX_LISTING_BYTES = 16 << 20;

    private final EdgeClient edge;
    private final String folder;

    /** The folder's name is empty for the whole edge. */
    public EdgeCatalog(EdgeClient edge, String folder) {
        this.edge = edge;
        this.folder = folder;
    }

    @Override
    public @Nullable OpenFile open(String name) throws IOException {
        if (Names.fault(name) != null) return null;
        RemoteFile encrypted = edge.open(Names.join(folder, name));
        return encrypted == null
                ? null
                : new PlainFile(encrypted, () -> PlainView.open(encrypted, List.of(encrypted.identity())));
    }

    @Override
    public List<Entry> list(String after, int limit) throws IOException {
        List<Entry> files = new ArrayList<>();
        while (files.size() < limit) {
            List<Entry> page =
                    page(files.isEmpty() ? after : files.get(files.size() - 1).name());
            files.addAll(page.subList(0, Math.min(page.size(), limit - files.size())));
            if (page.size() < EdgeProtocol.FILES_PER_PAGE) break;
        }
        return files;
    }

    private List<Entry> page(String after) throws IOException {
        String path = folder.isEmpty() ? "/" : "/" + UrlNames.encode(folder) + "/";
        try (Response response = edge.get(path + "?after=" + UrlNames.encode(after), Map.of())) {
            if (response == null) throw EdgeProtocol.violation("no listing");
            byte[] listing = response.readUpTo(MAX_LISTING_BYTES + 1);
            if (listing.length > MAX_LISTING_BYTES) throw EdgeProtocol.violation("a listing of over 16 MiB");
            return EdgeProtocol.filesIn(new String(listing, ISO_8859_1));
        }
    }
}
