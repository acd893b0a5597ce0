package dev.sieve.bench.storage;

import static dev.sieve.bench.process.Programs.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Trials;
import dev.sieve.http.internal.player.BackendCatalog;
import dev.sieve.http.internal.player.PlayerSite;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.internal.store.Backend;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path folder;

    @Test
    void theCommandReadsInAProcessOfItsOwn() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/self/status")), "needs Linux");
        Trials.run(
                folder,
                words(
                        "storage --methods=disk-256k --megabytes=1 --rounds=1 --seek-millis=0 --warm-only --disk=%s",
                        folder));
        JsonNode row = Trials.rows(folder.resolve("storage/storage.json")).get(0);
        assertThat(row.get("warm first byte ms").asDouble()).isPositive();
        assertThat(row.get("peak MB").asDouble()).isGreaterThan(10);
        assertThat(row.has("cold MB/s")).isFalse();
    }

    @Test
    void wholeAndServedFilesAreChecked() throws IOException {
        try (Stores stores = new Stores(folder)) {
            stores.put("a.age", new Plaintext(300_000), List.of());
            List<X25519Identity> keys = List.of(X25519Identity.parse(Files.readString(stores.key())));
            Backend store = Stores.open(Method.WHOLE, stores.location(Method.WHOLE), false);
            PlayerSite site = new PlayerSite(BackendCatalog.of(EncryptedBackend.decrypting(store, keys)), false);
            InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            try (HttpServer server = new HttpServer(loopback, null, site, Limits.DEFAULT, line -> {})) {
                for (Probe probe : List.of(
                        new Probe(Method.WHOLE, new Stored(Method.WHOLE, store, keys)),
                        new Probe(Method.HTTP_DISK, new Served(URI.create(server.url() + site.root()))))) {
                    assertThat(probe.run(new Probe.Order("a.age", 300_000, 0)).megabytesPerSecond())
                            .isPositive();
                    assertThatThrownBy(() -> probe.run(new Probe.Order("a.age", 299_999, 0)))
                            .hasMessageContaining("instead of");
                }
            }
        }
    }
}
