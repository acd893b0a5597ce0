package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.BackendContract;
import dev.sieve.Mongod;
import dev.sieve.TransferListener;
import dev.sieve.cli.Cli;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerBuilder;
import dev.sieve.server.SieveServer;
import dev.sieve.stores.internal.MongoBackend;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A store, a key that opens its files, and a server that encrypts into it. */
final class EncryptingSite {
    enum Kind {
        FOLDER,
        DATABASE
    }

    interface Step {
        void run() throws Exception;
    }

    final X25519Identity key = X25519Identity.generate();
    final Backend store;

    /** What {@code sieve serve} takes as its STORE. */
    final String location;

    int port;
    private final Rig rig;

    EncryptingSite(Rig rig, Kind kind) throws Exception {
        this(rig, kind == Kind.FOLDER ? rig.inbox().toString() : Mongod.shared().newDatabase());
    }

    EncryptingSite(Rig rig, String location) throws IOException {
        this.rig = rig;
        this.location = location;
        store = rig.own(
                location.startsWith("mongodb:")
                        ? MongoBackend.open(location, true)
                        : DiskBackend.serve(rig.inbox(), true));
    }

    EncryptingSite serve(UnaryOperator<ServerBuilder> choices) throws IOException {
        return serve(new Encryptor(Suite.AGE, List.of(key.recipient())), choices);
    }

    /** Starts a server in this process that allows gets, to which later commands go. */
    EncryptingSite serve(Encryptor encryptor, UnaryOperator<ServerBuilder> choices) throws IOException {
        ServerBuilder builder = SieveServer.builder(
                        store, EncryptedBackend.encrypting(store, encryptor), Credentials.load(rig.keystore("server")))
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .allowGet(true)
                .grace(Duration.ZERO);
        port = rig.own(choices.apply(builder).start()).address().getPort();
        return this;
    }

    String at(String path) {
        return "sieve://127.0.0.1:" + port + "/" + path;
    }

    /** Runs a command with the client's keys, and checks its exit code. */
    Finished exits(int code, Object... arguments) {
        Finished command = Cli.run(
                rig,
                Stream.concat(Stream.of(arguments), Stream.of("--keys", rig.keystore("client")))
                        .toArray());
        assertThat(command.exitCode()).as("%s", command).isEqualTo(code);
        return command;
    }

    /** Sends the contents of the source folder, and returns the names of the files that travelled. */
    List<String> sendAll(Object... flags) {
        Object[] arguments = Stream.concat(Stream.of("send", rig.source() + "/", at(""), "--json"), Stream.of(flags))
                .toArray();
        return exits(0, arguments)
                .out()
                .lines()
                .filter(line -> line.contains("\"status\":\"sent\""))
                .map(line -> line.replaceAll(".*\"path\":\"([^\"]*)\".*", "$1"))
                .sorted()
                .toList();
    }

    List<String> names() throws IOException {
        return BackendContract.files(store).stream().sorted(Names::compare).toList();
    }

    byte[] encrypted(String name) throws IOException {
        try (OpenFile item = store.open(name)) {
            assertThat(item).as(name).isNotNull();
            return Channels.newInputStream(item.read(0, item.size())).readAllBytes();
        }
    }

    byte[] plain(String name) throws IOException {
        return open(encrypted(name), key);
    }

    static byte[] open(byte[] encrypted, X25519Identity identity) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        new Decryptor(Channels.newChannel(new ByteArrayInputStream(encrypted)))
                .decrypt(List.of(identity), Channels.newChannel(plain), Parallelism.of(1));
        return plain.toByteArray();
    }

    /**
     * Holds a transfer up once, after so many bytes, so that a fault strikes in its middle. Progress counts the bytes
     * that were read, and the last few MiB of those are still in the sender.
     */
    static TransferListener after(long bytes, Step fault) {
        return new TransferListener() {
            private boolean struck;

            @Override
            public void onProgress(long doneBytes, long knownBytes) {
                if (struck || doneBytes < bytes) return;
                struck = true;
                try {
                    fault.run();
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
        };
    }
}
