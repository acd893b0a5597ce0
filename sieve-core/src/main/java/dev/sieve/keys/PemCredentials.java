package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.CertificateTrustBlock;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.X509TrustedCertificateBlock;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;

/** Reads the PEM files of an organisation's own authority. Apart, so that keystores never load Bouncy Castle. */
final class PemCredentials {
    private PemCredentials() {}

    static Credentials read(Path certFile, Path keyFile, Path caFile, char[] password) throws SieveException {
        List<X509Certificate> certificates = certificates(certFile);
        PrivateKey key = key(keyFile, password);
        KeyPairs.checkSupported(key, keyFile);
        for (X509Certificate leaf : certificates) {
            if (KeyPairs.match(key, leaf.getPublicKey())) {
                Credentials credentials = new Credentials(
                        certFile, key, chainFrom(leaf, certificates), trust(caFile, true), trust(caFile, false));
                if (credentials.trusted().isEmpty())
                    throw usage(caFile + " rejects each of its CAs for TLS; add one that is trusted");
                return credentials;
            }
        }
        throw usage("the key in " + keyFile + " does not match the certificate in " + certFile
                + "; give the key that the certificate was issued for");
    }

    /** People join certificates in any order, and TLS wants each followed by its issuer. */
    private static List<X509Certificate> chainFrom(X509Certificate leaf, List<X509Certificate> certificates) {
        List<X509Certificate> chain = new ArrayList<>(List.of(leaf));
        for (int i = 0; i < chain.size(); i++) {
            X509Certificate child = chain.get(i);
            certificates.stream()
                    .filter(c ->
                            c.getSubjectX500Principal().equals(child.getIssuerX500Principal()) && !chain.contains(c))
                    .findFirst()
                    .ifPresent(chain::add);
        }
        return chain;
    }

    /**
     * Honours what {@code openssl x509 -addtrust} and {@code -addreject} have said about each authority. One about
     * which they say nothing falls with a rejected authority above it.
     */
    static Trust trust(Path file, boolean forServers) throws SieveException {
        List<X509Certificate> authorities = new ArrayList<>(certificates(file));
        List<X509Certificate> unmarked = new ArrayList<>(authorities);
        List<X509Certificate> rejected = new ArrayList<>();
        try {
            for (Pem block : Pem.parse(KeyFiles.readKeyFile(file))) {
                CertificateTrustBlock settings = settings(block);
                if (settings == null) continue;
                List<X509Certificate> marked = Pem.certificates(List.of(block));
                if (includesRole(settings.getProhibitions(), forServers)) rejected.addAll(marked);
                else if (includesRole(settings.getUses(), forServers)) unmarked.removeAll(marked);
                else if (!settings.getUses().isEmpty()) rejected.addAll(marked);
            }
        } catch (IOException e) {
            throw damaged(file, e);
        }
        authorities.removeAll(Certificates.reachable(rejected, unmarked, Certificates::signed));
        for (X509Certificate each : rejected) authorities.removeIf(other -> Certificates.sameKey(each, other));
        return new Trust(List.copyOf(authorities), List.copyOf(rejected));
    }

    private static @Nullable CertificateTrustBlock settings(Pem block) throws IOException {
        if (!block.label().equals("TRUSTED CERTIFICATE")) return null;
        try {
            return new X509TrustedCertificateBlock(block.der()).getTrustBlock();
        } catch (RuntimeException e) {
            throw new IOException("a certificate's trust settings are damaged", e);
        }
    }

    private static boolean includesRole(Set<ASN1ObjectIdentifier> usages, boolean server) {
        return Certificates.includesRole(
                usages.stream().map(ASN1ObjectIdentifier::getId).toList(), server);
    }

    private static List<X509Certificate> certificates(Path file) throws SieveException {
        byte[] bytes = KeyFiles.readKeyFile(file);
        List<X509Certificate> certificates;
        try {
            certificates = Pem.certificates(Pem.parse(bytes));
        } catch (IOException e) {
            throw damaged(file, e);
        }
        if (certificates.isEmpty()) {
            throw usage(file + " holds no PEM certificate; give a file with a 'BEGIN CERTIFICATE' line");
        }
        return certificates;
    }

    private static PrivateKey key(Path file, char[] password) throws SieveException {
        PrivateKeyInfo info = unlock(parseKey(file), file, password);
        ASN1ObjectIdentifier algorithm = info.getPrivateKeyAlgorithm().getAlgorithm();
        try {
            String name = algorithm.equals(X9ObjectIdentifiers.id_ecPublicKey) ? "EC" : algorithm.getId();
            return KeyFactory.getInstance(name).generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
        } catch (IOException | GeneralSecurityException e) {
            throw usage("the key in " + file + " is of a kind that Java cannot use; use an EC P-256 or RSA key", e);
        }
    }

    private static Object parseKey(Path file) throws SieveException {
        byte[] bytes = KeyFiles.readKeyFile(file);
        List<Pem> keys;
        try {
            keys = Pem.parse(bytes).stream()
                    .filter(block -> block.label().endsWith("PRIVATE KEY"))
                    .toList();
        } catch (IOException e) {
            throw damaged(file, e);
        }
        if (keys.size() != 1) {
            throw usage(file + " holds " + keys.size() + " PEM private keys; give a file with exactly one");
        }
        try (PEMParser parser = new PEMParser(new StringReader(keys.get(0).text()))) {
            return parser.readObject();
        } catch (IOException | RuntimeException e) {
            throw usage("the key in " + file + " is damaged or in an unknown form; give it as PKCS#8 PEM", e);
        }
    }

    private static PrivateKeyInfo unlock(Object key, Path file, char[] password) throws SieveException {
        if (key instanceof PrivateKeyInfo info) return info;
        if (key instanceof PEMKeyPair pair) return pair.getPrivateKeyInfo();
        if (password.length == 0) {
            throw usage(file + " needs a password; " + Remedy.GIVE_PASSWORD);
        }
        try {
            if (key instanceof PEMEncryptedKeyPair pair) {
                return pair.decryptKeyPair(new BcPEMDecryptorProvider(password)).getPrivateKeyInfo();
            }
            var decryptor = new JcePKCSPBEInputDecryptorProviderBuilder().setProvider(new BouncyCastleProvider());
            return ((PKCS8EncryptedPrivateKeyInfo) key).decryptPrivateKeyInfo(decryptor.build(password));
        } catch (IOException | PKCSException | RuntimeException e) {
            throw usage(KeystoreReader.wrongPassword(file, password) + "; " + Remedy.CHECK_PASSWORD, e);
        }
    }

    private static SieveException damaged(Path file, IOException e) {
        return usage("cannot use " + file + ": " + Causes.of(e) + "; copy the file again", e);
    }
}
