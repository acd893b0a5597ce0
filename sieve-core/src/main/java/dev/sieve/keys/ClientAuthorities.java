package dev.sieve.keys;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Picks the trusted entries of a keystore that may admit clients. People import the server's issuers only to complete
 * its chain, and those certify strangers too, so being a trusted entry is not enough.
 */
final class ClientAuthorities {
    /** The operator names a CA of the clients by an alias that starts with this. */
    static final String ALIAS = "clients";

    /** RFC 2985, section 5.5.2. */
    private static final String LOCAL_KEY_ID = "1.2.840.113549.1.9.21";

    private ClientAuthorities() {}

    /** Takes the trusted entries by their aliases, which the JDK gives in lower case. */
    static Trust among(Map<String, X509Certificate> entries, KeyStore.Entry key, List<X509Certificate> chain)
            throws GeneralSecurityException {
        List<X509Certificate> chosen = new ArrayList<>();
        List<X509Certificate> others = new ArrayList<>();
        entries.forEach((alias, entry) ->
                (alias.startsWith(ALIAS) || issuedBySieve(entry, key, chain.get(0)) ? chosen : others).add(entry));
        others.removeAll(Certificates.reachable(chain, others, ClientAuthorities::related));
        if (!others.isEmpty()) {
            others.removeAll(Certificates.reachable(publicAuthorities(), others, ClientAuthorities::related));
        }
        chosen.addAll(others);
        return Trust.of(chosen);
    }

    /**
     * The name of Sieve's own CA outlasts a new password. If {@code ca.p12} came from elsewhere, the sign is that
     * {@link KeystoreWriter} identifies the key by its certificate's serial number, as neither keytool nor OpenSSL does.
     */
    private static boolean issuedBySieve(X509Certificate authority, KeyStore.Entry key, X509Certificate own) {
        if (!authority.getSubjectX500Principal().equals(own.getIssuerX500Principal())) return false;
        if (authority.getSubjectX500Principal().getName().matches("CN=Sieve CA [0-9a-f]{8}")) return true;
        String serial =
                HexFormat.ofDelimiter(":").formatHex(own.getSerialNumber().toByteArray());
        return key.getAttributes().stream()
                .anyMatch(each ->
                        each.getName().equals(LOCAL_KEY_ID) && each.getValue().equalsIgnoreCase(serial));
    }

    private static boolean related(X509Certificate one, X509Certificate other) {
        return Certificates.sameKey(one, other) || Certificates.signed(one, other) || Certificates.signed(other, one);
    }

    private static List<X509Certificate> publicAuthorities() throws GeneralSecurityException {
        TrustManagerFactory defaults = TrustManagerFactory.getInstance("PKIX");
        defaults.init((KeyStore) null);
        return List.of(((X509TrustManager) defaults.getTrustManagers()[0]).getAcceptedIssuers());
    }
}
