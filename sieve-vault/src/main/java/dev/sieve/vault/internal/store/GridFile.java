package dev.sieve.vault.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.os.Sha256;
import java.time.Instant;
import java.util.HexFormat;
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

    private static final String METADATA = "metadata";
    private static final String LENGTH = "length";
    private static final String CHUNK_BYTES = "chunkSize";
    /** A BSON date would drop the nanoseconds. */
    private static final String SECONDS = "modifiedSeconds";

    private static final String NANOS = "modifiedNanos";
    private static final long MAX_SECONDS = 1L << 40;
    private static final int VERSION_BYTES = 16;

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

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are written.
    BsonDocument write() {
        return new BsonDocument(ID, id)
                .append(LENGTH, new BsonInt64(length))
                .append(CHUNK_BYTES, new BsonInt32(chunkBytes))
                .append(UPLOADED, new BsonDateTime(uploadedMillis))
                .append(NAME, new BsonString(name))
                .append(
                        METADATA,
                        new BsonDocument(SECONDS, new BsonInt64(modified.getEpochSecond()))
                                .append(NANOS, new BsonInt32(modified.getNano())));
    }

    static long number(BsonDocument document, String field) {
        return document.isNumber(field) ? document.getNumber(field).longValue() : 0;
    }

    GridFile uploadedAt(long millis) {
        return new GridFile(id, name, length, chunkBytes, millis, modified);
    }

    /** Another tool may use any value as an id, and use it again. */
    String version() {
        byte[] identity = (new BsonDocument(ID, id).toJson() + uploadedMillis).getBytes(UTF_8);
        return HexFormat.of().formatHex(Sha256.ofJdk().digest(identity), 0, VERSION_BYTES);
    }
}
