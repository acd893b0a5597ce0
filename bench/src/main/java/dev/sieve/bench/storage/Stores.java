package dev.sieve.bench.storage;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.OnExists;
import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Programs;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.Upload;
import dev.sieve.stores.internal.MongoBackend;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A folder and a mongod of our own, side by side on one disk, and the throwaway key of their files. */
final class Stores implements Closeable {
    private final Scratch scratch;
    private final X25519Identity identity = X25519Identity.generate();
    private final int port = Daemon.freePort();
    private @Nullable Daemon mongod;

    Stores(Path disk) throws IOException {
        scratch = new Scratch(disk);
        Files.writeString(key(), identity.exposeText());
    }

    static Backend open(Method method, String location, boolean writable) throws IOException {
        return method.inDatabase
                ? MongoBackend.open(location, writable, method.chunkBytes)
                : DiskBackend.serve(Path.of(location), writable);
    }

    Path key() {
        return scratch.path().resolve("key");
    }

    Path log(String name) {
        return scratch.path().resolve(name + ".log");
    }

    /** Returns the folder or the URI of a method's store, and starts the database if that is needed. */
    String location(Method method) throws IOException {
        if (!method.inDatabase) return scratch.folder(method.store()).toString();
        startDatabase();
        return "mongodb://127.0.0.1:" + port + "/" + method.store();
    }

    /** Encrypts a text once, and gives each of the methods' stores those bytes. */
    void put(String name, Plaintext text, List<Method> methods) throws IOException {
        Path file = scratch.folder(Method.WHOLE.store()).resolve(name);
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            new Encryptor(Suite.AGE, List.of(identity.recipient())).encrypt(text.reader(), out, Parallelism.allCores());
            out.force(true);
        }
        Set<String> filled = new HashSet<>();
        for (Method method : methods) {
            if (!method.inDatabase || !filled.add(method.store())) continue;
            try (Backend store = open(method, location(method), true);
                    FileChannel encrypted = FileChannel.open(file)) {
                copy(encrypted, store, name);
            }
        }
    }

    private static void copy(FileChannel content, Backend store, String name) throws IOException {
        FileInfo.Metadata metadata = new FileInfo.Metadata(0600, Instant.now());
        Upload upload = store.create(name, FileInfo.of(FileInfo.Kind.FILE, content.size(), metadata, ""));
        upload.begin(0);
        ByteBuffer buffer = ByteBuffer.allocate(MongoBackend.USUAL_CHUNK_BYTES);
        for (long at = 0; content.read(buffer.clear()) >= 0; at = content.position()) {
            upload.write(at, new ByteBuffer[] {buffer.flip()});
        }
        upload.finish(content.size(), metadata);
        IOException failure =
                store.commit(List.of(upload), OnExists.REPLACE).get(0).failure();
        if (failure != null) throw failure;
    }

    /** Leaves nothing of a method's files in the page cache, or in the database's own. */
    void chill(Method method) throws IOException {
        if (method.inDatabase) stopDatabase();
        Pages.evict(scratch.path().resolve(method.inDatabase ? "mongo/" + method.store() : method.store()), scratch);
        if (method.inDatabase) startDatabase();
    }

    private void startDatabase() throws IOException {
        if (mongod != null) return;
        Programs.require("mongod");
        List<String> command = words(
                "mongod --dbpath %s --directoryperdb --wiredTigerCacheSizeGB 1"
                        + " --bind_ip 127.0.0.1 --port %s --nounixsocket",
                scratch.folder("mongo"), port);
        mongod = new Daemon(new ProcessBuilder(command), port, log("mongod"));
    }

    private void stopDatabase() {
        if (mongod != null) mongod.close();
        mongod = null;
    }

    @Override
    public void close() throws IOException {
        stopDatabase();
        identity.close();
        scratch.close();
    }
}
