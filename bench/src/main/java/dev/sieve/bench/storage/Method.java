package dev.sieve.bench.storage;

import java.util.Locale;

/** Where a file lies and how it is read. All of them decrypt the same age file, on one thread. */
enum Method {
    WHOLE(Kind.WHOLE, false, 256),
    DISK_256K(Kind.CHUNKED, false, 256),
    DISK_4M(Kind.CHUNKED, false, 4096),
    MONGO_256K(Kind.CHUNKED, true, 256),
    MONGO_4M(Kind.CHUNKED, true, 4096),
    HTTP_DISK(Kind.SERVED, false, 256),
    HTTP_MONGO(Kind.SERVED, true, 256);

    enum Kind {
        WHOLE,
        CHUNKED,
        /** Through {@code sieve vault serve}. */
        SERVED
    }

    final Kind kind;
    final boolean inDatabase;

    /** What is decrypted at a time, and what a database keeps in one document. */
    final int chunkBytes;

    Method(Kind kind, boolean inDatabase, int chunkKibibytes) {
        this.kind = kind;
        this.inDatabase = inDatabase;
        chunkBytes = chunkKibibytes << 10;
    }

    /** Names the folder or the database. Methods with the same name share their files. */
    String store() {
        return inDatabase ? "chunks" + chunkBytes : "folder";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
