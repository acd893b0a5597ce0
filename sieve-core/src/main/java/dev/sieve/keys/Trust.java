package dev.sieve.keys;

import dev.sieve.internal.Internal;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertStore;
import java.security.cert.Certificate;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXCertPathChecker;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManagerFactory;

/**
 * Whose word is taken for one kind of peer, servers or clients. The JDK's PKIX code builds and validates every path.
 *
 * @param rejected authorities that the operator ruled out, even where a trusted one has certified them
 */
@Internal
public record Trust(List<X509Certificate> authorities, List<X509Certificate> rejected) {
    static Trust of(List<X509Certificate> authorities) {
        return new Trust(List.copyOf(authorities), List.of());
    }

    /** Returns what TLS checks a peer with. There must be an authority. */
    public TrustManagerFactory managers() throws GeneralSecurityException {
        TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
        managers.init(
                new CertPathTrustManagerParameters(parameters(authorities, new X509CertSelector(), this::rejects)));
        return managers;
    }

    /**
     * Says whether the first certificate of the chain has a valid path that avoids every revoked certificate. The path
     * runs through trusted intermediates up to their root, because PKIX never checks the anchor at which it ends.
     */
    boolean hasPath(List<X509Certificate> chain, Predicate<X509Certificate> revoked) {
        List<X509Certificate> roots = authorities.stream()
                .filter(this::isRoot)
                .filter(revoked.negate())
                .toList();
        List<X509Certificate> known = new ArrayList<>(chain);
        known.addAll(authorities);
        X509CertSelector target = new X509CertSelector();
        target.setCertificate(chain.get(0));
        try {
            PKIXBuilderParameters parameters = parameters(roots, target, revoked.or(this::rejects));
            parameters.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(known)));
            CertPathBuilder.getInstance("PKIX").build(parameters);
            return true;
        } catch (GeneralSecurityException noPath) {
            return false;
        }
    }

    private boolean isRoot(X509Certificate authority) {
        return Certificates.signed(authority, authority)
                || authorities.stream().noneMatch(other -> Certificates.signed(other, authority));
    }

    private boolean rejects(X509Certificate certificate) {
        return rejected.stream().anyMatch(each -> Certificates.sameKey(each, certificate));
    }

    private static PKIXBuilderParameters parameters(
            List<X509Certificate> anchors, X509CertSelector target, Predicate<X509Certificate> barred)
            throws GeneralSecurityException {
        Set<TrustAnchor> trusted = new HashSet<>();
        for (X509Certificate anchor : anchors) trusted.add(new TrustAnchor(anchor, null));
        PKIXBuilderParameters parameters = new PKIXBuilderParameters(trusted, target);
        // The JDK's own check would demand a current list from every authority, and might go to the network for one.
        parameters.setRevocationEnabled(false);
        parameters.addCertPathChecker(new Barrier(barred));
        return parameters;
    }

    private static final class Barrier extends PKIXCertPathChecker {
        private final Predicate<X509Certificate> barred;

        Barrier(Predicate<X509Certificate> barred) {
            this.barred = barred;
        }

        @Override
        public void init(boolean forward) {}

        @Override
        public boolean isForwardCheckingSupported() {
            return true;
        }

        @Override
        public Set<String> getSupportedExtensions() {
            return Set.of();
        }

        @Override
        public void check(Certificate certificate, Collection<String> unresolved) throws CertPathValidatorException {
            if (barred.test((X509Certificate) certificate)) throw new CertPathValidatorException("it is ruled out");
        }
    }
}
