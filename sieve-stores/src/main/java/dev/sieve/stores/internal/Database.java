package dev.sieve.stores.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoSocketReadTimeoutException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.MongoWriteConcernException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ServerDescription;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.bson.BsonDocument;

/** The connection to one MongoDB database, and the words for its failures. The driver reconnects by itself. */
final class Database implements AutoCloseable {
    private static final String DEFAULT_NAME = "sieve";

    /** A replica set elects a new primary in about twelve seconds. */
    private static final int SELECTION_SECONDS = 15;

    private static final int MAJORITY_SECONDS = 30;
    private static final int SILENCE_SECONDS = 60;
    private static final int UNAUTHORIZED = 13;

    /** The driver warns here that it found no SLF4J. A logger keeps its level only while it is referred to. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.mongodb.driver");

    private final MongoClient client;
    private final MongoDatabase database;

    /** The URI's timeouts count, but it cannot weaken the write concern, nor give a writer stale reads. */
    Database(String uri, boolean writable) throws SieveException {
        DRIVER_LOG.setLevel(Level.OFF);
        try {
            ConnectionString parsed = new ConnectionString(uri);
            UriOptions options = new UriOptions(uri, parsed);
            MongoClientSettings.Builder settings = MongoClientSettings.builder()
                    .applicationName("sieve")
                    .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(SELECTION_SECONDS, SECONDS))
                    .applyToSocketSettings(socket -> socket.readTimeout(SILENCE_SECONDS, SECONDS))
                    .applyConnectionString(parsed)
                    .applyToSslSettings(options::secure)
                    .compressorList(options.compressors())
                    .writeConcern(WriteConcern.MAJORITY.withJournal(true).withWTimeout(MAJORITY_SECONDS, SECONDS));
            if (writable) {
                settings.readPreference(ReadPreference.primary()).readConcern(ReadConcern.LOCAL);
            }
            client = MongoClients.create(settings.build());
            database = client.getDatabase(Objects.requireNonNullElse(parsed.getDatabase(), DEFAULT_NAME));
        } catch (IllegalArgumentException | UnsupportedOperationException | MongoException e) {
            // The driver's words may quote any part of the URI.
            String cause = uri.contains("@") ? "" : " (" + Causes.of(e) + ")";
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "the database's URI is not valid" + cause + "; write mongodb://[USER@]HOST[:PORT]/DATABASE");
        }
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database.getCollection(name, BsonDocument.class);
    }

    <T> T get(Supplier<T> operation) throws SieveException {
        try {
            return operation.get();
        } catch (MongoException e) {
            throw new SieveException(SieveException.Kind.STORAGE, explain(e), e);
        }
    }

    void run(Runnable operation) throws SieveException {
        get(() -> {
            operation.run();
            return true;
        });
    }

    /** After a change of primary the driver repeats no write to many documents, so this does. It must be idempotent. */
    <T> T getOrRepeat(Supplier<T> write) throws SieveException {
        return get(() -> {
            try {
                return write.get();
            } catch (MongoSocketException | MongoNotPrimaryException | MongoNodeIsRecoveringException lost) {
                if (lost instanceof MongoSocketReadTimeoutException) throw lost;
                return write.get();
            }
        });
    }

    /** Clients hear this too, so it leaves out the driver's account of hosts, users and commands. */
    private String explain(MongoException failure) {
        if (failure instanceof MongoSecurityException) {
            return "the database refused the user or the password; check them, and authSource in its URI";
        }
        if (failure.getCode() == UNAUTHORIZED) {
            return "the database denies access; name a user with the role readWrite, or read for a reader";
        }
        if (failure instanceof MongoSocketException || failure instanceof MongoTimeoutException) {
            return explainUnreachable(failure);
        }
        if (failure instanceof MongoWriteConcernException
                || (failure instanceof MongoBulkWriteException bulk && bulk.getWriteConcernError() != null)) {
            return "no majority of the database's members confirmed the write; run it again when they are back";
        }
        int code = failure instanceof MongoBulkWriteException bulk
                ? bulk.getWriteErrors().get(0).getCode()
                : failure.getCode();
        String name = failure instanceof MongoCommandException command ? " " + command.getErrorCodeName() : "";
        return "the database failed (error " + code + name + "); see its log, and run it again";
    }

    private String explainUnreachable(MongoException failure) {
        Throwable cause = failure;
        if (failure instanceof MongoTimeoutException) {
            cause = client.getClusterDescription().getServerDescriptions().stream()
                    .map(ServerDescription::getException)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (cause == null) return unreachable("no primary answers");
        }
        while (cause.getCause() != null) cause = cause.getCause();
        if (cause instanceof CertPathBuilderException) {
            return "the database's certificate is from no CA that is trusted here, and tlsInsecure skips only the"
                    + " check of the host name; name the CA with tlsCAFile in the URI";
        }
        if (cause instanceof GeneralSecurityException) {
            return "the database's certificate is refused (" + Causes.of(cause)
                    + "); check the certificate, the clock, and the host name in the URI";
        }
        return unreachable(Causes.of(cause));
    }

    private static String unreachable(String cause) {
        return "the database cannot be reached (" + cause + "); run it again when it is back";
    }

    @Override
    public void close() {
        client.close();
    }
}
