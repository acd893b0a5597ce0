package dev.sieve.internal.transport;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Puts what TLS libraries throw into words that say what to do. They offer nothing better to go by than their text. */
public final class TlsFailures {
    private static final String SAME_CA = "use keys from the same sieve keys init on both sides";

    private TlsFailures() {}

    /** Returns what a stage of a future failed with. */
    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapper && cause != null ? cause : failure;
    }

    static SieveException inSession(int lane, Throwable cause) {
        if (!(cause instanceof IOException)) return Faults.of(cause);
        String text = allMessages(cause);
        boolean damaged = cause instanceof NotSslRecordException
                || (cause instanceof SSLException
                        && containsAny(text, "bad_record_mac", "decrypt", "tag mismatch", "record", "wrong_version"));
        return damaged
                ? Faults.forgery(lane, "a damaged TLS record")
                : Faults.lost(Lane.describe(lane) + ": " + shortCause(cause));
    }

    /** Explains to a client why its greeting of {@code server} failed. */
    public static SieveException atClient(String host, String server, Throwable cause) {
        if (cause instanceof SieveException known) return known;
        String text = allMessages(cause);
        SieveException distrust = ofCertificate(host, server, cause, SAME_CA);
        if (distrust != null) return distrust;
        // A server that cannot sign for us sends the first alert with BoringSSL, and the second with the JDK's TLS.
        if (cause instanceof SSLException && containsAny(text, "handshake_failure", "alert_internal_error")) {
            return refused(
                    server + " broke off the TLS handshake, as it does if its key is on the curve P-521;"
                            + " see its log, and use EC P-256, EC P-384 or RSA keys",
                    cause);
        }
        if (cause instanceof SSLException && containsAny(text, "certificate", "unknown_ca")) {
            return refused(
                    server + " refused our certificate; use keys from the server's CA, and check both clocks", cause);
        }
        if (cause instanceof SSLException && !containsAny(text, "closed")) {
            return new SieveException(
                    SieveException.Kind.CONNECTION,
                    server + " does not speak Sieve's TLS 1.3; check the host and the port",
                    cause);
        }
        return new SieveException(
                SieveException.Kind.CONNECTION,
                "no TLS session with " + server + ": " + shortCause(cause)
                        + "; check that sieve serve listens there and that nothing blocks TLS",
                cause);
    }

    /**
     * Explains why a client did not accept a server's certificate, or returns null if that was not the trouble.
     *
     * @param ifUnknown the next step if its CA is unknown
     */
    public static @Nullable SieveException ofCertificate(
            String host, String server, Throwable cause, String ifUnknown) {
        if (find(cause, CertificateException.class) == null
                && !allMessages(cause).contains("certificate_verify_failed")) {
            return null;
        }
        return refused("the certificate of " + server + " " + certificateFault(cause, host, ifUnknown), cause);
    }

    /** Explains to a server's operator why a connection was turned away. */
    public static String atServer(Throwable cause) {
        if (find(cause, CertificateException.class) != null)
            return "its certificate " + certificateFault(cause, "", SAME_CA);
        if (containsAny(allMessages(cause), "no_common_signature", "no supported certificateverify")) {
            return "it cannot verify our kind of key; use an EC P-256, EC P-384 or RSA key";
        }
        if (cause instanceof NotSslRecordException) return "it does not speak the Sieve protocol";
        if (cause instanceof SSLException && allMessages(cause).contains("alert")) {
            return "it refused our certificate; its keys or the host name that it dialled do not match ours";
        }
        return shortCause(cause);
    }

    private static String certificateFault(Throwable cause, String host, String ifUnknown) {
        String now = "the time here is " + Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Throwable expired = find(cause, CertificateExpiredException.class);
        if (expired != null) return "expired on " + dateIn(expired) + ", and " + now + "; renew it, or set the clock";
        Throwable early = find(cause, CertificateNotYetValidException.class);
        if (early != null) return "is valid only from " + dateIn(early) + ", and " + now + "; set the clock";
        if (containsAny(allMessages(cause), "illegal given domain name")) {
            return "cannot name the host " + host
                    + ", since TLS allows no underscore or other special character in a name; use its IP "
                    + "address or another name";
        }
        if (containsAny(allMessages(cause), "algorithm constraints", "disabled algorithm")) {
            return "depends on a signature or a key that is too weak, such as MD5; have it issued again with SHA-256";
        }
        if (containsAny(allMessages(cause), "subject alternative", "no name matching")) {
            return "does not name the host " + host + "; use a name that it has, " + Remedy.CERTIFY_HOST + " " + host;
        }
        if (allMessages(cause).contains("key usage")) return "was issued for the other side; use the right keystore";
        return "is not signed by a CA that we trust; " + ifUnknown;
    }

    /** The JDK says "NotAfter: " and then the date in the form of {@link java.util.Date#toString()}. */
    private static String dateIn(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        String date = message.substring(message.indexOf(':') + 1).strip();
        try {
            return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss zzz yyyy", Locale.US)
                    .parse(date, Instant::from)
                    .toString();
        } catch (DateTimeException e) {
            return date;
        }
    }

    /** Netty's native errors start with the name of the system call. */
    public static String shortCause(Throwable cause) {
        String text = Causes.of(cause);
        int call = text.indexOf("(..) failed");
        int reason = call < 0 ? -1 : text.indexOf(": ", call);
        return reason < 0 ? text : Causes.of(new IOException(text.substring(reason + 2)));
    }

    private static SieveException refused(String message, Throwable cause) {
        return new SieveException(SieveException.Kind.REFUSED, message, cause);
    }

    private static @Nullable Throwable find(Throwable failure, Class<? extends Throwable> type) {
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (type.isInstance(each)) return each;
        }
        return null;
    }

    private static String allMessages(Throwable failure) {
        StringBuilder text = new StringBuilder();
        for (Throwable each = failure; each != null; each = each.getCause())
            text.append(each.getMessage()).append(' ');
        return text.toString().toLowerCase(Locale.ROOT);
    }

    private static boolean containsAny(String text, String... words) {
        for (String word : words) {
            if (text.contains(word)) return true;
        }
        return false;
    }
}
