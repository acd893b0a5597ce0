package dev.sieve.keys;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** Everything that an authority's key signs: its own certificate, its clients' and servers', and revocations. */
final class Signer {
    private static final int SERIAL_BITS = 127;
    private static final SecureRandom RANDOM = new SecureRandom();

    record Validity(Instant notBefore, Instant notAfter) {}

    private final PrivateKey key;
    private final X509Certificate certificate;

    Signer(PrivateKey key, X509Certificate certificate) {
        this.key = key;
        this.certificate = certificate;
    }

    static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    static Signer selfSigned(KeyPair keys, Validity validity) throws GeneralSecurityException, IOException {
        // A name of its own makes a foreign certificate fail as "unknown issuer" rather than "bad signature".
        X500Name name = subject("Sieve CA " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
        X509v3CertificateBuilder builder = start(name, name, keys.getPublic(), validity)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
        return new Signer(
                keys.getPrivate(),
                Certificates.decode(builder.build(signer(keys.getPrivate())).getEncoded()));
    }

    X509Certificate certificate() {
        return certificate;
    }

    /** Certifies a server if there are {@code hosts}, else a client. Neither can pose as the other. */
    X509Certificate certify(String name, PublicKey owner, @Nullable GeneralNames hosts, Validity validity)
            throws GeneralSecurityException, IOException {
        X500Name issuer =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        KeyPurposeId role = hosts == null ? KeyPurposeId.id_kp_clientAuth : KeyPurposeId.id_kp_serverAuth;
        X509v3CertificateBuilder builder = start(issuer, subject(name), owner, validity)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(role))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
        if (hosts != null) builder.addExtension(Extension.subjectAlternativeName, false, hosts);
        return Certificates.decode(builder.build(signer(key)).getEncoded());
    }

    /** Returns a DER list with every entry of {@code earlier}, and {@code revoked} besides. */
    byte[] revoke(List<X509CRL> earlier, List<X509Certificate> revoked, Instant now)
            throws GeneralSecurityException, IOException {
        X509v2CRLBuilder builder = new JcaX509v2CRLBuilder(certificate, Date.from(now));
        // Nothing renews the list on a schedule, so it lasts as long as the authority.
        builder.setNextUpdate(certificate.getNotAfter());
        long entries = revoked.size();
        for (X509CRL list : earlier) {
            X509CRLHolder holder = new X509CRLHolder(list.getEncoded());
            entries += holder.getRevokedCertificates().size();
            builder.addCRL(holder);
        }
        for (X509Certificate each : revoked) {
            builder.addCRLEntry(each.getSerialNumber(), Date.from(now), CRLReason.privilegeWithdrawn);
        }
        // Entries are never removed, so their count is a number that only rises.
        builder.addExtension(Extension.cRLNumber, false, new CRLNumber(BigInteger.valueOf(entries)));
        builder.addExtension(
                Extension.authorityKeyIdentifier,
                false,
                new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
        return builder.build(signer(key)).getEncoded();
    }

    private static X509v3CertificateBuilder start(X500Name issuer, X500Name subject, PublicKey owner, Validity validity)
            throws GeneralSecurityException, IOException {
        BigInteger serial = new BigInteger(SERIAL_BITS, RANDOM).setBit(SERIAL_BITS - 1);
        return new JcaX509v3CertificateBuilder(
                        issuer, serial, Date.from(validity.notBefore()), Date.from(validity.notAfter()), subject, owner)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(owner));
    }

    private static X500Name subject(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    private static ContentSigner signer(PrivateKey key) throws GeneralSecurityException {
        try {
            return new JcaContentSignerBuilder(key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA")
                    .build(key);
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException("the authority's key cannot sign", e);
        }
    }
}
