package dev.sieve.bench.edge;

import static java.util.Objects.requireNonNull;

import dev.sieve.http.internal.edge.Edge;
import dev.sieve.http.internal.edge.EdgeCatalog;
import dev.sieve.http.internal.edge.EdgeClient;
import dev.sieve.http.internal.edge.EdgeProtocol;
import dev.sieve.http.internal.edge.EdgeSite;
import dev.sieve.http.internal.edge.EdgeUrl;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import dev.sieve.vault.internal.share.Grant;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Sieve's own form, by the classes behind {@code sieve edge serve} and {@code sieve edge play}. */
final class SplitKey implements Form {
    private final X25519Identity collection = X25519Identity.generate();
    private final Grant grant = Grant.of(collection);
    private final Path shares;
    private final int cachedTransforms;

    SplitKey(Path shares, int cachedTransforms) throws IOException {
        this.shares = shares;
        this.cachedTransforms = cachedTransforms;
        Files.writeString(shares.resolve("viewer"), grant.edge().exposeText());
    }

    @Override
    public byte[] protect(byte[] plain) throws IOException {
        ByteArrayOutputStream encrypted = new ByteArrayOutputStream();
        new Encryptor(Suite.AGE, List.of(collection.recipient()))
                .encrypt(
                        Channels.newChannel(new ByteArrayInputStream(plain)),
                        Channels.newChannel(encrypted),
                        Parallelism.of(1));
        return encrypted.toByteArray();
    }

    @Override
    public Site site(Backend store) throws IOException {
        return new EdgeSite(store, new Edge(shares, cachedTransforms, System.err::println));
    }

    @Override
    public byte[] view(String origin, String name) throws IOException {
        EdgeClient client = new EdgeClient(EdgeUrl.parse(origin), grant.viewer(), List.of(), Duration.ofMinutes(1));
        try (OpenFile plain = requireNonNull(new EdgeCatalog(client, "").open(name));
                InputStream all = Channels.newInputStream(plain.read(0, plain.size()))) {
            return all.readAllBytes();
        }
    }

    @Override
    public String authorization() {
        return EdgeProtocol.authorization(grant.viewer());
    }

    @Override
    public void close() {
        grant.close();
        collection.close();
    }
}
