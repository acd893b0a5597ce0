package dev.sieve.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.FileResult;
import dev.sieve.ReservedPort;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.server.ServerBuilder;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keys, a source folder, a served folder, and real servers and clients on loopback that end with each test. */
public final class Rig implements org.junit.jupiter.api.extension.AfterEachCallback {
    private final Path root;
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    /** The notes that this rig's clients have given. */
    public final List<String> notes = new CopyOnWriteArrayList<>();

    /** The results that this rig's clients have heard. */
    public final List<FileResult> results = Collections.synchronizedList(new ArrayList<>());

    public Rig() {
        try {
            root = Files.createTempDirectory("sieve-test").toRealPath();
            Files.createDirectory(source());
            Files.createDirectory(inbox());
            Authority.create(keys(), List.of(), new char[0]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path root() {
        return root;
    }

    public Path keys() {
        return root.resolve("keys");
    }

    public Path source() {
        return root.resolve("source");
    }

    public Path inbox() {
        return root.resolve("inbox");
    }

    public Path keystore(String name) {
        return keys().resolve(name + ".p12");
    }

    /** Closes something when the test ends. */
    public synchronized <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    /** Returns a port that is this test's alone, also while none of its servers listens there. */
    public int reservePort() throws IOException {
        return own(new ReservedPort()).number();
    }

    /** Writes a file, and its folders, under {@link #source()}. */
    public Path write(String name, byte[] content) throws IOException {
        Path file = source().resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, content);
    }

    public Path write(String name, String content) throws IOException {
        return write(name, content.getBytes(UTF_8));
    }

    /** Starts a server of {@link #inbox()} and returns it. */
    public SieveServer serve(UnaryOperator<ServerBuilder> choices) throws SieveException {
        ServerBuilder builder = SieveServer.builder(inbox(), Credentials.load(keystore("server")))
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .grace(Duration.ZERO);
        return own(choices.apply(builder).start());
    }

    /** Starts a server that also allows gets, and returns its port. */
    public int serve() throws SieveException {
        return serve(server -> server.allowGet(true)).address().getPort();
    }

    public SieveClient client(int port, UnaryOperator<ClientBuilder> choices) throws SieveException {
        ClientBuilder builder = SieveClient.builder("localhost", port, Credentials.load(keystore("client")))
                .listener(new TransferListener() {
                    @Override
                    public void onFile(FileResult result) {
                        results.add(result);
                    }

                    @Override
                    public void onNote(String note) {
                        notes.add(note);
                    }
                });
        return own(choices.apply(builder).build());
    }

    /** Returns the names of all files and links under a folder, unfinished ones included, in order. */
    public static List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> !Files.isDirectory(path, NOFOLLOW_LINKS))
                    .map(path -> RawPaths.text(folder.relativize(path)))
                    .sorted()
                    .toList();
        }
    }

    public static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    /** Waits for something that must happen. The limit only keeps a broken build from hanging. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!condition.call()) {
            if (System.nanoTime() > deadline) throw new AssertionError("never happened: " + what);
            Thread.sleep(10);
        }
    }

    @Override
    public synchronized void afterEach(org.junit.jupiter.api.extension.ExtensionContext context) throws Exception {
        while (!owned.isEmpty()) owned.pop().close();
        delete(root);
    }

    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            try (Stream<Path> children = Files.list(path)) {
                for (Path child : children.toList()) delete(child);
            }
        }
        Files.deleteIfExists(path);
    }
}
