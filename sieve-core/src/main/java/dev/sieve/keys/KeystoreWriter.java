package dev.sieve.keys;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERBMPString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertBag;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/**
 * Lays out a PKCS#12 file (RFC 7292), with the JDK's ciphers. The JDK's own writer takes its iteration counts only
 * from global properties, and without a password each iteration slows every start and protects nothing.
 */
final class KeystoreWriter {
    /** For the MAC as well as the key, since a guesser would attack the cheaper one. */
    private static final int PASSWORD_ITERATIONS = 600_000;

    private static final int SALT_BYTES = 16;
    private static final int AES_BLOCK_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKey password;
    private final int iterations;

    KeystoreWriter(char[] password) throws GeneralSecurityException {
        PBEKeySpec spec = new PBEKeySpec(password);
        this.password = SecretKeyFactory.getInstance("PBE").generateSecret(spec);
        spec.clearPassword();
        this.iterations = password.length == 0 ? 1 : PASSWORD_ITERATIONS;
    }

    /** Returns a keystore with one key, its certificate, and the authority's certificate as a trusted entry. */
    byte[] write(String alias, KeyPair keys, X509Certificate own, X509Certificate authority)
            throws GeneralSecurityException, IOException {
        DERSet owner = new DERSet(new ASN1Encodable[] {
            friendlyName(alias),
            attribute(
                    PKCSObjectIdentifiers.pkcs_9_at_localKeyId,
                    new DEROctetString(own.getSerialNumber().toByteArray()))
        });
        List<SafeBag> certificates = new ArrayList<>(List.of(bag(own, owner)));
        if (!own.equals(authority)) {
            Attribute trust = attribute(
                    MiscObjectIdentifiers.id_oracle_pkcs12_trusted_key_usage, KeyPurposeId.anyExtendedKeyUsage);
            certificates.add(bag(authority, new DERSet(new ASN1Encodable[] {friendlyName("ca"), trust})));
        }
        SafeBag key = new SafeBag(PKCSObjectIdentifiers.pkcs8ShroudedKeyBag, encrypt(withPublicPoint(keys)), owner);
        byte[] content = sequence(List.of(data(sequence(List.of(key))), data(sequence(certificates))));
        return new Pfx(data(content), mac(content)).getEncoded(ASN1Encoding.DER);
    }

    /** The JDK leaves the point out; with it, {@link KeyPairs#match} costs nothing. */
    private static byte[] withPublicPoint(KeyPair keys) throws IOException {
        SubjectPublicKeyInfo point =
                SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded());
        ECPrivateKey key = (ECPrivateKey) keys.getPrivate();
        int orderBits = key.getParams().getOrder().bitLength();
        var both = new org.bouncycastle.asn1.sec.ECPrivateKey(orderBits, key.getS(), point.getPublicKeyData(), null);
        return new PrivateKeyInfo(point.getAlgorithm(), both).getEncoded(ASN1Encoding.DER);
    }

    private EncryptedPrivateKeyInfo encrypt(byte[] key) throws GeneralSecurityException {
        byte[] salt = random(SALT_BYTES);
        byte[] iv = random(AES_BLOCK_BYTES);
        Cipher cipher = Cipher.getInstance("PBEWithHmacSHA256AndAES_256");
        cipher.init(Cipher.ENCRYPT_MODE, password, new PBEParameterSpec(salt, iterations, new IvParameterSpec(iv)));
        var prf = new AlgorithmIdentifier(PKCSObjectIdentifiers.id_hmacWithSHA256, DERNull.INSTANCE);
        var scheme = new PBES2Parameters(
                new KeyDerivationFunc(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(salt, iterations, prf)),
                new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(iv)));
        return new EncryptedPrivateKeyInfo(
                new AlgorithmIdentifier(PKCSObjectIdentifiers.id_PBES2, scheme), cipher.doFinal(key));
    }

    private MacData mac(byte[] content) throws GeneralSecurityException {
        byte[] salt = random(SALT_BYTES);
        Mac mac = Mac.getInstance("HmacPBESHA256");
        mac.init(password, new PBEParameterSpec(salt, iterations));
        var sha256 = new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256, DERNull.INSTANCE);
        return new MacData(new DigestInfo(sha256, mac.doFinal(content)), salt, iterations);
    }

    private static SafeBag bag(X509Certificate certificate, DERSet attributes) throws GeneralSecurityException {
        CertBag bag = new CertBag(PKCSObjectIdentifiers.x509Certificate, new DEROctetString(certificate.getEncoded()));
        return new SafeBag(PKCSObjectIdentifiers.certBag, bag, attributes);
    }

    private static Attribute friendlyName(String alias) {
        return attribute(PKCSObjectIdentifiers.pkcs_9_at_friendlyName, new DERBMPString(alias));
    }

    private static Attribute attribute(ASN1ObjectIdentifier type, ASN1Encodable value) {
        return new Attribute(type, new DERSet(value));
    }

    private static ContentInfo data(byte[] content) {
        return new ContentInfo(PKCSObjectIdentifiers.data, new DEROctetString(content));
    }

    private static byte[] sequence(List<? extends ASN1Encodable> items) throws IOException {
        return new DERSequence(items.toArray(new ASN1Encodable[0])).getEncoded(ASN1Encoding.DER);
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
