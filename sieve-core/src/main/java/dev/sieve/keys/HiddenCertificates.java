package dev.sieve.keys;

import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.EncryptedData;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.pkcs.PKCS12PfxPdu;
import org.bouncycastle.pkcs.PKCS12SafeBag;

/** Finds a keystore's certificates that the JDK drops, because they are neither in a chain nor marked as trusted. */
final class HiddenCertificates {
    private HiddenCertificates() {}

    /** Says true also if it cannot tell. */
    static boolean anyBeside(List<X509Certificate> chain, byte[] keystore, char[] password) {
        try {
            for (ContentInfo section : new PKCS12PfxPdu(keystore).getContentInfos()) {
                for (Object bag : ASN1Sequence.getInstance(open(section, password))) {
                    if (new PKCS12SafeBag(SafeBag.getInstance(bag)).getBagValue() instanceof X509CertificateHolder held
                            && !chain.contains(Certificates.decode(held.getEncoded()))) return true;
                }
            }
            return false;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            return true;
        }
    }

    /** Uses the JDK's ciphers, because Bouncy Castle's refuse an empty password. */
    private static byte[] open(ContentInfo section, char[] password) throws IOException, GeneralSecurityException {
        if (section.getContentType().equals(PKCSObjectIdentifiers.data)) {
            return ASN1OctetString.getInstance(section.getContent()).getOctets();
        }
        EncryptedData encrypted = EncryptedData.getInstance(section.getContent());
        AlgorithmIdentifier scheme = encrypted.getEncryptionAlgorithm();
        boolean pbes2 = scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2);
        AlgorithmParameters parameters = AlgorithmParameters.getInstance(pbes2 ? "PBES2" : "PBE");
        parameters.init(scheme.getParameters().toASN1Primitive().getEncoded());
        // The parameters of PBES2 print as the name of their cipher.
        Cipher cipher = Cipher.getInstance(
                pbes2 ? parameters.toString() : scheme.getAlgorithm().getId());
        cipher.init(
                Cipher.DECRYPT_MODE,
                SecretKeyFactory.getInstance("PBE").generateSecret(new PBEKeySpec(password)),
                parameters);
        return cipher.doFinal(encrypted.getContent().getOctets());
    }
}
