package dev.sieve.stores.internal;

import dev.sieve.internal.store.FileInfo;
import java.time.Instant;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * A document of GridFS's files collection (mongodb/specifications, gridfs-spec.md). Inserting it is what publishes a
 * file. Other tools write these too, so a field may be missing or of another type; such a file fails when it is read.
 *
 * @param uploadedMillis orders the files of one name, of which the last counts
 * @param modified the source's time, or for another tool's file that of the upload
 */
record GridFile(BsonValue id, String name, long length, int chunkBytes, long uploadedMillis, Instant modified) {
    static final String ID = "_id";
    static final String NAME = "filename";
    static final String UPLOADED = "uploadDate";
    static final String METADATA = "metadata";

    private static final String LENGTH = "length";
    private static final String CHUNK_BYTES = "chunkSize";
    /** A BSON date would drop the nanoseconds. */
    private static final String SECONDS = "modifiedSeconds";

    private static final String NANOS = "modifiedNanos";
    private static final long MAX_SECONDS = 1L << 40;

    /** Nothing says who may read a file, so only its owner may. */
    private static final int FILE_MODE = 0600;

    /** Another tool may use any value as an id, and use it again. */
    record Identity(BsonValue id, long uploadedMillis) {}

    static GridFile read(BsonDocument document) {
        long uploaded = document.get(UPLOADED) instanceof BsonDateTime date ? date.getValue() : 0;
        Instant modified = Instant.ofEpochMilli(uploaded);
        if (document.get(METADATA) instanceof BsonDocument metadata && metadata.isNumber(SECONDS)) {
            long seconds = Math.max(-MAX_SECONDS, Math.min(MAX_SECONDS, number(metadata, SECONDS)));
            modified = Instant.ofEpochSecond(seconds, number(metadata, NANOS));
        }
        return new GridFile(
                document.get(ID, BsonNull.VALUE),
                document.getString(NAME).getValue(),
                Math.max(0, number(document, LENGTH)),
                (int) number(document, CHUNK_BYTES),
                uploaded,
                modified);
    }

    BsonDocument write() {
        return new BsonDocument(ID, id)
                .append(LENGTH, new BsonInt64(length))
                .append(CHUNK_BYTES, new BsonInt32(chunkBytes))
                .append(UPLOADED, new BsonDateTime(uploadedMillis))
                .append(NAME, new BsonString(name))
                .append(METADATA, metadata(modified));
    }

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are written.
    static BsonDocument metadata(Instant modified) {
        return new BsonDocument(SECONDS, new BsonInt64(modified.getEpochSecond()))
                .append(NANOS, new BsonInt32(modified.getNano()));
    }

    static long number(BsonDocument document, String field) {
        return document.isNumber(field) ? document.getNumber(field).longValue() : 0;
    }

    GridFile uploadedAt(long millis) {
        return new GridFile(id, name, length, chunkBytes, millis, modified);
    }

    FileInfo info() {
        FileInfo.Metadata metadata = new FileInfo.Metadata(FILE_MODE, modified);
        Instant uploaded = Instant.ofEpochMilli(uploadedMillis);
        return new FileInfo(FileInfo.Kind.FILE, length, metadata, "", uploaded, new Identity(id, uploadedMillis));
    }
}
