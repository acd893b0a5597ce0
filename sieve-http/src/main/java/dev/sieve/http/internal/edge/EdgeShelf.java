package dev.sieve.http.internal.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.folder.Shelf;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.vault.internal.file.PlainView;
import dev.sieve.vault.internal.view.PlainItem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A folder on an edge, as verified plaintext. The listing is only the edge's word. */
public final class EdgeShelf implements Shelf {
    /** A full page of the longest names, each byte of them escaped. */
    private static final int MAX_LISTING_BYTES = 16 << 20;

    private final EdgeClient edge;
    private final String folder;

    /** The folder's name is empty for the whole edge. */
    public EdgeShelf(EdgeClient edge, String folder) {
        this.edge = edge;
        this.folder = folder;
    }

    @Override
    public @Nullable Item open(String name) throws IOException {
        RemoteFile sealed = edge.open(Names.join(folder, name));
        return sealed == null ? null : new PlainItem(sealed, () -> PlainView.open(sealed, List.of(sealed.identity())));
    }

    @Override
    public List<Listed> list(String after, int limit) throws IOException {
        List<Listed> files = new ArrayList<>();
        while (files.size() < limit) {
            List<Listed> page =
                    page(files.isEmpty() ? after : files.get(files.size() - 1).name());
            files.addAll(page.subList(0, Math.min(page.size(), limit - files.size())));
            if (page.size() < EdgeProtocol.FILES_PER_PAGE) break;
        }
        return files;
    }

    private List<Listed> page(String after) throws IOException {
        String path = folder.isEmpty() ? "/" : "/" + UrlNames.encode(folder) + "/";
        try (Response response = edge.get(path + "?after=" + UrlNames.encode(after), Map.of())) {
            if (response == null) throw EdgeProtocol.violation("no listing");
            byte[] listing = response.readUpTo(MAX_LISTING_BYTES + 1);
            if (listing.length > MAX_LISTING_BYTES) throw EdgeProtocol.violation("a listing of over 16 MiB");
            return EdgeProtocol.filesIn(new String(listing, ISO_8859_1));
        }
    }

    /** The JDK closes idle connections by itself. */
    @Override
    public void close() {}
}
