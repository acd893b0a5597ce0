package dev.sieve.stores.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ConnectionString;
import com.mongodb.MongoCompressor;
import com.mongodb.connection.SslSettings;
import dev.sieve.SieveException;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.internal.transport.Authorities;
import dev.sieve.keys.Credentials;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The options of a database's URI. The driver passes over a name or a switch that it does not know, so a typing error
 * would turn TLS off in silence. It also lacks tlsCAFile, which MongoDB's own tools have.
 */
final class UriOptions {
    static final Set<String> OF_THE_DRIVER = Set.of("""
            appname authmechanism authmechanismproperties authsource compressors connecttimeoutms directconnection
            enableoverloadretargeting gssapiservicename heartbeatfrequencyms journal loadbalanced localthresholdms
            maxadaptiveretries maxconnecting maxidletimems maxlifetimems maxpoolsize maxstalenessseconds minpoolsize
            proxyhost proxypassword proxyport proxyusername readconcernlevel readpreference readpreferencetags
            replicaset retryreads retrywrites safe servermonitoringmode serverselectiontimeoutms sockettimeoutms
            srvallowedhostssuffix srvmaxhosts srvservicename ssl sslinvalidhostnameallowed timeoutms tls
            tlsallowinvalidhostnames tlsinsecure uuidrepresentation w waitqueuetimeoutms wtimeoutms
            zlibcompressionlevel""".split("\\s+"));

    /** Options of MongoDB's own tools that the Java driver lacks, each with the reason and the next step. */
    private static final Map<String, String> OF_OTHER_TOOLS = Map.of(
            "tlsallowinvalidcertificates", "Sieve always checks the certificate; name its CA with tlsCAFile",
            "tlscertificatekeyfile", "Sieve shows the database no certificate; log in with a user and a password",
            "tlsdisableocspendpointcheck", "Sieve has no such check to turn off; take it out",
            "tlsdisablecertificaterevocationcheck", "Sieve has no such check to turn off; take it out");

    private final List<MongoCompressor> compressors;
    private @Nullable SSLContext privateTrust;

    UriOptions(String uri, ConnectionString parsed) throws SieveException {
        int mark = uri.indexOf('?');
        for (String option : (mark < 0 ? "" : uri.substring(mark + 1)).split("[&;]", -1)) {
            int equals = option.indexOf('=');
            if (equals >= 0) read(option.substring(0, equals), option.substring(equals + 1));
        }
        if (privateTrust != null && Boolean.FALSE.equals(parsed.getSslEnabled())) {
            throw refusal("has tlsCAFile, and turns TLS off; take one of them out");
        }
        // Other drivers take these options to mean TLS, and this one would connect in the clear.
        if (privateTrust == null && parsed.getSslEnabled() == null && parsed.getSslInvalidHostnameAllowed() != null) {
            throw refusal("has an option for TLS's checks, but does not turn TLS on; add tls=true");
        }
        if (parsed.getHosts().stream().anyMatch(host -> host.endsWith(".sock"))) {
            throw refusal("names a Unix socket, whose library Sieve does not include; write HOST:PORT");
        }
        // The list is only an order of preference, so any other compressor in it will do.
        compressors = parsed.getCompressorList().stream()
                .filter(compressor -> !compressor.getName().equals("snappy"))
                .toList();
        if (compressors.isEmpty() && !parsed.getCompressorList().isEmpty()) {
            throw refusal("asks for snappy, whose library Sieve does not include; write compressors=zstd or zlib");
        }
    }

    private void read(String name, String value) throws SieveException {
        String key = name.toLowerCase(Locale.ROOT);
        if (key.equals("tlscafile")) {
            String file = UrlNames.decode(value.getBytes(UTF_8));
            privateTrust = Authorities.trusting(Credentials.authoritiesIn(RawPaths.of(file)));
        } else if (OF_OTHER_TOOLS.containsKey(key)) {
            throw refusal("has " + name + ", but " + OF_OTHER_TOOLS.get(key));
        } else if (!OF_THE_DRIVER.contains(key)) {
            String shown = name.matches("[A-Za-z]{1,40}") ? "the option " + name : "an option";
            throw refusal("has " + shown + ", which is not supported; check its spelling, or take it out");
        } else if ((key.equals("tls") || key.equals("ssl")) && !value.matches("(?i)true|false")) {
            throw refusal("sets " + name + " to neither true nor false; write " + name + "=true");
        } else if (value.contains("?")) {
            throw refusal("has a second question mark; join its options with &");
        }
    }

    List<MongoCompressor> compressors() {
        return compressors;
    }

    /** Naming a CA turns TLS on. */
    void secure(SslSettings.Builder tls) {
        if (privateTrust != null) tls.enabled(true).context(privateTrust);
    }

    private static SieveException refusal(String fault) {
        return new SieveException(SieveException.Kind.USAGE, "the database's URI " + fault);
    }
}
