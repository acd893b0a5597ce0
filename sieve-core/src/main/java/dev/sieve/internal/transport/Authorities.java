package dev.sieve.internal.transport;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Private CAs for clients that use the JDK's TLS and show no certificate. */
public final class Authorities {
    private Authorities() {}

    /** Returns a context that trusts these alone. Checking the host's name is up to its user. */
    public static SSLContext trusting(List<X509Certificate> authorities) throws SieveException {
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            for (X509Certificate authority : authorities) anchors.setCertificateEntry("ca" + anchors.size(), authority);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(anchors);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE, "TLS cannot use that CA: " + Causes.of(e) + "; check its file", e);
        }
    }
}
