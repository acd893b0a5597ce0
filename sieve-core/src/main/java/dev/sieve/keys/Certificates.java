package dev.sieve.keys;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import org.jspecify.annotations.Nullable;

/** Reads what a certificate says, with the JDK alone. Nothing here verifies it. */
final class Certificates {
    // RFC 5280, sections 4.2.1.6 and 4.2.1.12.
    static final int DNS_NAME = 2;
    static final int IP_ADDRESS = 7;
    private static final String SERVER_AUTH = "1.3.6.1.5.5.7.3.1";
    private static final String CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";
    private static final String ANY_USAGE = "2.5.29.37.0";

    private Certificates() {}

    static X509Certificate decode(byte[] der) throws CertificateException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }

    static boolean isAuthority(X509Certificate certificate) {
        return certificate.getBasicConstraints() >= 0;
    }

    static boolean signed(X509Certificate issuer, X509Certificate certificate) {
        if (!issuer.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())) return false;
        try {
            certificate.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** An authority may have several certificates, so it is known by its key. */
    static boolean sameKey(X509Certificate one, X509Certificate other) {
        return one.getPublicKey().equals(other.getPublicKey());
    }

    /** Returns {@code start} and each candidate to which any number of steps lead from there. */
    static List<X509Certificate> reachable(
            List<X509Certificate> start,
            List<X509Certificate> candidates,
            BiPredicate<X509Certificate, X509Certificate> step) {
        List<X509Certificate> reached = new ArrayList<>(start);
        for (int i = 0; i < reached.size(); i++) {
            for (X509Certificate candidate : candidates) {
                if (!reached.contains(candidate) && step.test(reached.get(i), candidate)) reached.add(candidate);
            }
        }
        return reached;
    }

    static boolean includesRole(List<String> usages, boolean server) {
        return usages.contains(server ? SERVER_AUTH : CLIENT_AUTH) || usages.contains(ANY_USAGE);
    }

    /** A certificate that lists no usages may play either role. */
    static boolean mayActAs(X509Certificate certificate, boolean server) {
        try {
            List<String> usages = certificate.getExtendedKeyUsage();
            return usages == null || includesRole(usages, server);
        } catch (CertificateParsingException e) {
            return false;
        }
    }

    /** Returns the most specific common name. The subject is parsed, as {@code CN=} may stand inside another value. */
    static @Nullable String commonName(X509Certificate certificate) {
        try {
            LdapName subject =
                    new LdapName(certificate.getSubjectX500Principal().getName());
            for (int i = subject.size() - 1; i >= 0; i--) {
                Attribute common = subject.getRdn(i).toAttributes().get("CN");
                if (common != null && common.get() instanceof String name && !name.isEmpty()) return name;
            }
            return null;
        } catch (NamingException e) {
            return null;
        }
    }

    static List<String> alternativeNames(X509Certificate certificate, int type) {
        try {
            Collection<List<?>> all = certificate.getSubjectAlternativeNames();
            if (all == null) return List.of();
            List<String> names = new ArrayList<>();
            for (List<?> entry : all) {
                if (entry.get(0).equals(type) && entry.get(1) instanceof String name) names.add(name);
            }
            return names;
        } catch (CertificateParsingException e) {
            return List.of();
        }
    }
}
