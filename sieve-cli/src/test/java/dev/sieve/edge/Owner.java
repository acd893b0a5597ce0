package dev.sieve.edge;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.http.internal.edge.EdgeProtocol;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.vault.internal.age.Recipient;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import dev.sieve.vault.internal.share.ViewerShare;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A collection's key, its store in the rig's inbox, and its grants. */
public final class Owner {
    public final X25519Identity identity = X25519Identity.generate();
    public final Path key;
    public final Path shares;

    private final Rig rig;

    public Owner(Rig rig) throws IOException {
        this.rig = rig;
        key = Files.writeString(Files.createTempFile(rig.root(), "key", null), identity.exposeText());
        shares = Files.createDirectories(rig.root().resolve("shares"));
    }

    public static byte[] encrypt(Suite suite, byte[] plain, List<? extends Recipient> recipients) throws IOException {
        ByteArrayOutputStream encrypted = new ByteArrayOutputStream();
        new Encryptor(suite, recipients)
                .encrypt(
                        Channels.newChannel(new ByteArrayInputStream(plain)),
                        Channels.newChannel(encrypted),
                        Parallelism.of(1));
        return encrypted.toByteArray();
    }

    /** Stores a file, or replaces it as a server would. */
    public Path store(String name, Suite suite, byte[] plain) throws IOException {
        Path file = rig.inbox().resolve(name + suite.extension());
        Files.createDirectories(file.getParent());
        Path draft = Files.write(rig.root().resolve("draft"), encrypt(suite, plain, List.of(identity.recipient())));
        return Files.move(draft, file, ATOMIC_MOVE);
    }

    public Path store(String name, byte[] plain) throws IOException {
        return store(name, Suite.AGE, plain);
    }

    public Served serveVault(Object... options) throws Exception {
        return Served.start(rig, join(options, "vault", "serve", rig.inbox(), "-i", key));
    }

    Served serveEdge(Object... options) throws Exception {
        return Served.start(rig, join(options, "edge", "serve", rig.inbox(), "--shares", shares));
    }

    /** Puts the edge's share in {@link #shares} under this name, and returns the viewer's. */
    Path grant(String name) {
        Path viewer = rig.root().resolve(name + ".share");
        Finished granted = Cli.run(
                rig, "edge", "grant", "-i", key, "--edge-share", shares.resolve(name), "--viewer-share", viewer);
        assertThat(granted.exitCode()).as("%s", granted).isZero();
        return viewer;
    }

    static String authorization(Path viewerShare) throws IOException {
        return "Authorization: " + EdgeProtocol.authorization(ViewerShare.read(viewerShare));
    }

    /** Returns what a fetch that must succeed writes. */
    byte[] fetch(String url, Path share, Object... options) throws IOException {
        Path out = rig.root().resolve("fetched");
        Finished fetched = Cli.run(rig, join(options, "edge", "fetch", url, "--share", share, "-o", out));
        assertThat(fetched.exitCode()).as("%s", fetched).isZero();
        return Files.readAllBytes(out);
    }

    /** Returns the one line of a fetch that must fail in this way and leave nothing. */
    String refusal(int exitCode, String url, Path share, Object... options) throws IOException {
        Path out = rig.source().resolve("fetched");
        Finished fetched = Cli.run(rig, join(options, "edge", "fetch", url, "--share", share, "-o", out));
        assertThat(fetched.exitCode()).as("%s", fetched).isEqualTo(exitCode);
        assertThat(rig.source()).isEmptyDirectory();
        assertThat(fetched.err()).hasLineCount(1);
        return fetched.err();
    }

    private static Object[] join(Object[] options, Object... start) {
        return Stream.concat(Stream.of(start), Stream.of(options)).toArray();
    }
}
