package dev.sieve.keys;

import static org.bouncycastle.asn1.misc.MiscObjectIdentifiers.id_oracle_pkcs12_trusted_key_usage;
import static org.bouncycastle.pkcs.PKCS12SafeBag.friendlyNameAttribute;
import static org.bouncycastle.pkcs.PKCS12SafeBag.localKeyIdAttribute;

import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.CipherOutputStream;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DERBMPString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.operator.GenericKey;
import org.bouncycastle.operator.OutputEncryptor;
import org.bouncycastle.operator.jcajce.JceGenericKey;
import org.bouncycastle.pkcs.PKCS12PfxPduBuilder;
import org.bouncycastle.pkcs.PKCS12SafeBagBuilder;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.bc.BcPKCS12MacCalculatorBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS12SafeBagBuilder;

/**
 * Writes PKCS#12 files. The JDK's own writer takes its iteration counts only from global properties, and without a
 * password each iteration slows every start and protects nothing.
 */
final class KeystoreWriter {
    /** For the MAC as well as the key, since a guesser would attack the cheaper one. */
    private static final int PASSWORD_ITERATIONS = 600_000;

    private static final int SALT_BYTES = 16;

    private final char[] password;
    private final SecretKey passwordKey;
    private final int iterations;

    KeystoreWriter(char[] password) throws GeneralSecurityException {
        this.password = password.clone();
        passwordKey = SecretKeyFactory.getInstance("PBE").generateSecret(new PBEKeySpec(password));
        iterations = password.length == 0 ? 1 : PASSWORD_ITERATIONS;
    }

    /** Returns a keystore with one key, its certificate, and the authority's certificate as a trusted entry. */
    byte[] write(String alias, KeyPair keys, X509Certificate own, X509Certificate authority)
            throws GeneralSecurityException, IOException {
        PKCS12PfxPduBuilder keystore = new PKCS12PfxPduBuilder();
        var key = new PKCS12SafeBagBuilder(withPublicPoint(keys), encryptor());
        for (PKCS12SafeBagBuilder bag : List.of(key, new JcaPKCS12SafeBagBuilder(own))) {
            keystore.addData(bag.addBagAttribute(friendlyNameAttribute, new DERBMPString(alias))
                    .addBagAttribute(
                            localKeyIdAttribute,
                            new DEROctetString(own.getSerialNumber().toByteArray()))
                    .build());
        }
        if (!own.equals(authority)) {
            keystore.addData(new JcaPKCS12SafeBagBuilder(authority)
                    .addBagAttribute(friendlyNameAttribute, new DERBMPString("ca"))
                    .addBagAttribute(id_oracle_pkcs12_trusted_key_usage, KeyPurposeId.anyExtendedKeyUsage)
                    .build());
        }
        var sha256 = new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256, DERNull.INSTANCE);
        var mac = new BcPKCS12MacCalculatorBuilder(new SHA256Digest(), sha256).setIterationCount(iterations);
        try {
            return keystore.build(mac, password).getEncoded(ASN1Encoding.DER);
        } catch (PKCSException e) {
            throw new GeneralSecurityException(e);
        }
    }

    /** The JDK leaves the point out; with it, {@link KeyPairs#match} costs nothing. */
    private static PrivateKeyInfo withPublicPoint(KeyPair keys) throws IOException {
        SubjectPublicKeyInfo point =
                SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded());
        ECPrivateKey key = (ECPrivateKey) keys.getPrivate();
        int orderBits = key.getParams().getOrder().bitLength();
        var both = new org.bouncycastle.asn1.sec.ECPrivateKey(orderBits, key.getS(), point.getPublicKeyData(), null);
        return new PrivateKeyInfo(point.getAlgorithm(), both);
    }

    /** Bouncy Castle's PBES2 encryptors need its JCE provider, which Oracle's Java refuses to load from a merged jar. */
    private OutputEncryptor encryptor() throws GeneralSecurityException, IOException {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        Cipher cipher = Cipher.getInstance("PBEWithHmacSHA256AndAES_256");
        cipher.init(Cipher.ENCRYPT_MODE, passwordKey, new PBEParameterSpec(salt, iterations));
        var algorithm = new AlgorithmIdentifier(
                PKCSObjectIdentifiers.id_PBES2,
                ASN1Primitive.fromByteArray(cipher.getParameters().getEncoded()));
        return new OutputEncryptor() {
            @Override
            public AlgorithmIdentifier getAlgorithmIdentifier() {
                return algorithm;
            }

            @Override
            public OutputStream getOutputStream(OutputStream encrypted) {
                return new CipherOutputStream(encrypted, cipher);
            }

            @Override
            public GenericKey getKey() {
                return new JceGenericKey(algorithm, passwordKey);
            }
        };
    }
}
