package dev.sieve.cli;

import com.github.luben.zstd.util.ZstdVersion;
import dev.sieve.cli.demo.ScratchFolder;
import dev.sieve.cli.output.Terminal;
import dev.sieve.client.SshLogin;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.Names;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.server.SieveServer;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Suite;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/**
 * What the launcher runs once after a build, so that later starts are quick: it unpacks this machine's native
 * libraries into a folder, and goes through the usual commands so that the JVM can archive the classes they load.
 */
public final class Prepare {
    private Prepare() {}

    /** Takes the folder. */
    public static void main(String[] args) throws Exception {
        unpackNatives(Files.createDirectories(Path.of(args[0])));
        Preload.start(); // Only so that its classes are archived too.
        Preload.await();
        Preload.startForPipe();
        Preload.await();
        try (ScratchFolder scratch = ScratchFolder.create()) {
            rehearse(scratch.path());
            rehearseSsh(scratch.path());
        }
    }

    private static void unpackNatives(Path folder) throws IOException {
        String system = io.netty.util.internal.PlatformDependent.normalizedOs();
        String cpu = io.netty.util.internal.PlatformDependent.normalizedArch();
        List<String> resources = List.of(
                "META-INF/native/" + System.mapLibraryName("netty_transport_native_epoll_" + cpu),
                "META-INF/native/" + System.mapLibraryName("netty_tcnative_" + system + "_" + cpu),
                "com/sun/jna/" + com.sun.jna.Platform.RESOURCE_PREFIX + "/" + System.mapLibraryName("jnidispatch"));
        for (String resource : resources) unpack(resource, folder.resolve(Names.last(resource)));
        // Its name holds its version, so the launcher knows it by another.
        String zstd = System.mapLibraryName("zstd-jni-" + ZstdVersion.VERSION);
        unpack(system + "/" + System.getProperty("os.arch") + "/" + zstd, folder.resolve("zstd"));
    }

    private static void unpack(String resource, Path file) throws IOException {
        try (InputStream library = ClassLoader.getSystemResourceAsStream(resource)) {
            if (library != null) Files.copy(library, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private static void rehearse(Path folder) throws IOException {
        Authority.create(folder, List.of(), new char[0]);
        Path file = Files.writeString(folder.resolve("file"), "public $ <$S>secret<$E>\n".repeat(100_000));
        Path small = Files.writeString(folder.resolve("small"), "public <$S>secret<$E>\n");
        try (SieveServer server = SieveServer.builder(
                        folder.resolve("inbox"), Credentials.load(folder.resolve("server.p12")))
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .allowGet(true)
                .start()) {
            String url = "sieve://localhost:" + server.address().getPort() + "/";
            Path config = Files.writeString(folder.resolve("config.yaml"), "keys: client.p12\nremotes:\n  r: " + url);
            OutputStream nowhere = OutputStream.nullOutputStream();
            Terminal terminal = new Terminal(
                    InputStream.nullInputStream(),
                    nowhere,
                    System.err,
                    Map.of("SIEVE_CONFIG", config.toString()),
                    false,
                    false);
            List<List<String>> commands = List.of(
                    List.of("--version"),
                    List.of("send", file.toString(), "r:"),
                    List.of("send", "--marked", "--json", file.toString(), small.toString(), "r:marked/"),
                    List.of(
                            "get",
                            "--checksum",
                            "--timeout=1m",
                            "r:marked",
                            folder.resolve("back").toString()),
                    List.of("send", folder.resolve("back").toString(), "r:"),
                    List.of("ls", "r:"),
                    List.of("inspect", "--marked", small.toString()));
            run(terminal, commands);
            rehearseVault(terminal, folder, file.toString());
        }
    }

    /** Both ends run in this process, joined by named pipes and a stand-in for ssh. */
    private static void rehearseSsh(Path folder) throws IOException, InterruptedException {
        Path up = folder.resolve("up");
        Path down = folder.resolve("down");
        if (new ProcessBuilder("mkfifo", up.toString(), down.toString()).start().waitFor() != 0) return;
        Map<String, String> environment =
                Map.of("PATH", System.getenv().getOrDefault("PATH", ""), "HOME", folder.toString());
        String shell = "--rsh=sh -c 'cd; cat <down & exec cat >up'";
        String place = "me@host:" + folder.resolve("over-ssh") + "/";
        Terminal near = new Terminal(
                InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, environment, false, false);
        for (List<String> command : List.of(
                List.of("send", shell, folder.resolve("small").toString(), place),
                List.of("get", shell, place, folder.resolve("from-ssh").toString()))) {
            Thread far = Workers.once("sieve-far-end", () -> {
                try (InputStream in = new FileInputStream(up.toFile());
                        OutputStream out = new FileOutputStream(down.toFile())) {
                    new Main(new Terminal(in, out, System.err, environment, false, false)).run(SshLogin.FAR_COMMAND);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            run(near, List.of(command));
            far.join();
        }
    }

    private static void rehearseVault(Terminal terminal, Path folder, String file) throws IOException {
        String key = folder.resolve("vault.key").toString();
        String encrypted = folder.resolve("sealed").toString();
        run(terminal, List.of(List.of("vault", "keygen", "-o", key)));
        String recipient = KeyFile.read(Path.of(key), X25519Identity::parse)
                .get(0)
                .recipient()
                .toString();
        for (Suite suite : Suite.values()) {
            run(
                    terminal,
                    List.of(
                            List.of(
                                    "vault",
                                    "encrypt",
                                    file,
                                    "-r",
                                    recipient,
                                    "-o",
                                    encrypted,
                                    "--cipher",
                                    suite.cipherName()),
                            List.of("vault", "decrypt", encrypted, "-i", key),
                            List.of("vault", "decrypt", encrypted, "-i", key, "--range", "0-0")));
        }
    }

    private static void run(Terminal terminal, List<List<String>> commands) throws IOException {
        for (List<String> command : commands) {
            if (new Main(terminal).run(command.toArray(new String[0])) != 0) throw new IOException(command + " failed");
        }
    }
}
