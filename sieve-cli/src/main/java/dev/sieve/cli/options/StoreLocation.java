package dev.sieve.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.stores.internal.MongoBackend;
import dev.sieve.stores.internal.s3.S3Backend;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The STORE parameter: a folder, a bucket or a MongoDB database. A URI may hold a secret, so no message quotes one. */
public final class StoreLocation {
    private static final String VARIABLE = "SIEVE_STORE_PASSWORD";
    private static final String PASSWORD_SOURCES = "set " + VARIABLE + " or give --store-password-file";

    @Parameters(
            index = "0",
            paramLabel = "STORE",
            description = "A folder, s3://BUCKET/PREFIX, or a database: mongodb://[USER@]HOST[:PORT]/DATABASE.")
    private String location = "";

    @Option(
            names = "--store-password-file",
            paramLabel = "FILE",
            description = "Read the database's password from this file's first line, or set " + VARIABLE + ".")
    private @Nullable Path passwordFile;

    /** Says whether it names a database. A mistyped URI is refused, or it would become a folder. */
    public boolean isDatabase() throws SieveException {
        if (location.isEmpty())
            throw Usage.error("the folder's name is empty, perhaps because a variable is not set; give a name");
        if (location.startsWith("mongodb://") || location.startsWith("mongodb+srv://")) return true;
        if (isBucket()) return false;
        if (location.indexOf(':') > 0
                && location.matches("(?is)\\s*(s3:|mongo(db)?(\\+srv)?:|[a-z][a-z0-9+.-]*://).*")) {
            throw Usage.error(
                    "a store is a folder or a mongodb:// or s3:// URI; if you mean a folder, put ./ before its name");
        }
        return false;
    }

    public boolean isFolder() throws SieveException {
        return !isDatabase() && !isBucket();
    }

    private boolean isBucket() {
        return location.startsWith("s3://");
    }

    /** Refuses a rule that the store cannot follow. */
    public void check(OnExists onExists) throws SieveException {
        if (isBucket() && onExists == OnExists.VERSION)
            throw Usage.error("--on-exists version: " + S3Backend.NO_VERSIONS);
    }

    /** Returns the folder, if it names one. */
    public Path folder() {
        return RawPaths.of(location);
    }

    /** Opens a store that exists, and changes nothing in it. The caller closes it. */
    public Backend openForReading(Map<String, String> environment) throws SieveException {
        return open(false, environment);
    }

    /** Opens the store, making it if need be. The caller closes it. */
    public Backend openForWriting(Map<String, String> environment) throws SieveException {
        return open(true, environment);
    }

    private Backend open(boolean writable, Map<String, String> environment) throws SieveException {
        if (isBucket()) {
            // By default the JDK keeps five idle connections, and each further request would need a new handshake.
            System.getProperties().putIfAbsent("http.maxConnections", "64");
            return S3Backend.open(location, environment);
        }
        return isDatabase()
                ? MongoBackend.open(withPassword(environment), writable)
                : DiskBackend.serve(folder(), writable);
    }

    private String withPassword(Map<String, String> environment) throws SieveException {
        // The last @, since a password that was not escaped may hold any character.
        int at = location.lastIndexOf('@');
        String user = at < 0 ? "" : location.substring(location.indexOf("//") + 2, at);
        if (user.contains(":")
                || Pattern.compile("(?i)[?&;][^=]*password=|_token(:|%3a)")
                        .matcher(location)
                        .find()) {
            throw Usage.error(
                    "every user of this machine can read a password in the URI; take it out, and " + PASSWORD_SOURCES);
        }
        // The password would be put into that part, and from there perhaps into the database's log.
        if (user.contains("/")) throw Usage.error("the database's URI has an @ after its host; write it as %40");
        if (user.isEmpty() && passwordFile != null) {
            throw Usage.error("--store-password-file needs a user; write mongodb://USER@HOST/DATABASE");
        }
        if (user.isEmpty()) return location;
        String password = passwordFile == null
                ? environment.getOrDefault(VARIABLE, "")
                : new String(PasswordOptions.firstLine(passwordFile));
        if (!password.isEmpty()) {
            return location.substring(0, at) + ":"
                    + URLEncoder.encode(password, UTF_8).replace("+", "%20") + location.substring(at);
        }
        // A certificate or a ticket may stand in for the password.
        if (location.toLowerCase(Locale.ROOT).contains("authmechanism=")) return location;
        throw Usage.error("the database's user needs a password; " + PASSWORD_SOURCES);
    }
}
