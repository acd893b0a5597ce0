package dev.sieve.keys;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** The lists in one revocation file, and how far their signatures are verified. Immutable. */
final class Revocations {
    static final Revocations NONE = new Revocations(List.of(), List.of());

    // RFC 5280, section 4.2.1.3.
    private static final int KEY_CERT_SIGN = 5;
    private static final int CRL_SIGN = 6;

    private final List<X509CRL> lists;
    private final List<X509CRL> unverified;

    private Revocations(List<X509CRL> lists, List<X509CRL> unverified) {
        this.lists = lists;
        this.unverified = unverified;
    }

    /** Reads DER or PEM. A PEM file may also hold the intermediates that signed its lists. */
    static Revocations parse(byte[] file, List<X509Certificate> trusted) throws IOException {
        List<Pem> blocks = Pem.parse(file);
        List<X509CRL> lists = new ArrayList<>();
        if (blocks.isEmpty()) decode(file, lists);
        for (Pem block : blocks) {
            if (block.label().equals(Pem.CRL)) decode(block.der(), lists);
        }
        if (lists.isEmpty()) throw new IOException("it holds no revocation list");
        return new Revocations(lists, lists).verifiedWith(trusted, Pem.certificates(blocks));
    }

    /** Returns these lists with more signatures verified, by {@code trusted} or by intermediates that chain to it. */
    Revocations verifiedWith(List<X509Certificate> trusted, List<X509Certificate> intermediates) {
        List<X509Certificate> signers = Certificates.reachable(trusted, intermediates, Revocations::delegates);
        return new Revocations(
                lists,
                unverified.stream()
                        .filter(list -> signers.stream().noneMatch(signer -> signed(signer, list)))
                        .toList());
    }

    boolean isVerified() {
        return unverified.isEmpty();
    }

    List<X509CRL> lists() {
        return lists;
    }

    boolean revokes(X509Certificate certificate) {
        for (X509CRL list : lists) {
            // An authority speaks only for the certificates that it issued.
            if (list.getIssuerX500Principal().equals(certificate.getIssuerX500Principal())
                    && list.isRevoked(certificate)) return true;
        }
        return false;
    }

    private static void decode(byte[] der, List<X509CRL> lists) throws IOException {
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            ByteArrayInputStream in = new ByteArrayInputStream(der);
            while (in.available() > 0) lists.add((X509CRL) factory.generateCRL(in));
        } catch (GeneralSecurityException | RuntimeException e) {
            throw new IOException("it is damaged, or not a revocation list", e);
        }
    }

    private static boolean delegates(X509Certificate issuer, X509Certificate candidate) {
        return Certificates.isAuthority(candidate)
                && may(issuer, KEY_CERT_SIGN)
                && Certificates.signed(issuer, candidate);
    }

    private static boolean signed(X509Certificate signer, X509CRL list) {
        if (!may(signer, CRL_SIGN) || !signer.getSubjectX500Principal().equals(list.getIssuerX500Principal()))
            return false;
        try {
            list.verify(signer.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static boolean may(X509Certificate certificate, int usage) {
        boolean[] usages = certificate.getKeyUsage();
        return usages == null || usages[usage];
    }
}
