package dev.sieve.http.internal.player;

import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.vault.internal.backend.EncryptedNames;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** A page of links to a catalog's files. */
final class IndexPage {
    private static final int FILES = 500;
    private static final String TOP = """
            <!doctype html>
            <html lang="en">
            <meta name="viewport" content="width=device-width">
            <title>Sieve vault</title>
            <style>
            :root { color-scheme: light dark; font-family: system-ui }
            th, td { padding: .2em 2em .2em 0; text-align: left }
            tr > :nth-child(2) { text-align: right }
            </style>
            <h1>Sieve vault</h1>
            """;

    private IndexPage() {}

    static String of(Catalog catalog, String after) throws IOException {
        List<Catalog.Entry> files = catalog.list(after, FILES + 1);
        if (files.isEmpty()) return TOP + "<p>No files.\n";
        StringBuilder page = new StringBuilder(TOP).append("<table>\n<tr><th>Name<th>Stored bytes<th>Modified\n");
        for (Catalog.Entry file : files.subList(0, Math.min(FILES, files.size()))) {
            String name = EncryptedNames.withoutExtension(file.name());
            page.append(String.format(
                    Locale.ROOT,
                    "<tr><td><a href=\"./%s\">%s</a><td>%,d<td>%s\n",
                    UrlNames.encode(name),
                    Printable.of(name).replace("&", "&amp;").replace("<", "&lt;"),
                    file.size(),
                    file.modified().truncatedTo(ChronoUnit.SECONDS)));
        }
        page.append("</table>\n");
        if (files.size() <= FILES) return page.toString();
        return page + "<p><a href=\"?after="
                + UrlNames.encode(files.get(FILES - 1).name()) + "\">More</a>\n";
    }
}
