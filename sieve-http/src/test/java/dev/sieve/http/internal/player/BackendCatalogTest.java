package dev.sieve.http.internal.player;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.OpenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackendCatalogTest {
    @TempDir
    Path root;

    @Test
    void namesAreListedInTheOrderOfTheirBytesFromAnyPoint() throws IOException {
        List<String> names = List.of("$x", "a b", "a.c", "a/b/c", "a/b0", "a/z", "a0", "é", "\uff5e", "😀/x");
        for (String name : names) put(name);
        try (Backend store = DiskBackend.serve(root, false)) {
            Catalog catalog = BackendCatalog.of(store);
            assertThat(catalog.list("", 100)).map(Catalog.Entry::name).isEqualTo(names);
            for (int i = 0; i < names.size(); i++) {
                assertThat(catalog.list(names.get(i), 2))
                        .map(Catalog.Entry::name)
                        .isEqualTo(names.subList(i + 1, Math.min(names.size(), i + 3)));
            }
            assertThat(catalog.list("a/", 1)).map(Catalog.Entry::name).containsExactly("a/b/c");
        }
    }

    @Test
    void onlyRegularFilesInsideTheRootAreFound() throws IOException {
        put("outside");
        put("store/a/b.age");
        Files.createSymbolicLink(root.resolve("store/link"), root.resolve("outside"));
        Files.createSymbolicLink(root.resolve("store/up"), root);
        try (Backend store = DiskBackend.serve(root.resolve("store"), false)) {
            Catalog catalog = BackendCatalog.ofCiphertext(store);
            for (String name : List.of("", "a", "link", "up/outside", "../outside", "a/b.age/c", "x".repeat(300))) {
                assertThat(catalog.open(name)).as(name).isNull();
            }
            assertThat(catalog.list("", 9)).map(Catalog.Entry::name).containsExactly("a/b.age");
            try (OpenFile file = catalog.open("a/b")) {
                assertThat(file.size()).isEqualTo(1);
            }
        }
    }

    private void put(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.write(root.resolve(name), new byte[1]);
    }
}
