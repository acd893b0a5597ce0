package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Remedy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Opens a PKCS#12 file. Every transfer starts here on a cold JVM, so it uses the JDK alone. */
final class KeystoreReader {
    private KeystoreReader() {}

    static Credentials read(Path file, char[] password) throws SieveException {
        byte[] bytes = KeyFiles.readKeyFile(file);
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), password);
            return unpack(store, file, password);
        } catch (SieveException e) {
            throw e;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw usage(explain(e, file, bytes, password), e);
        }
    }

    /** The JDK 17 keystore takes no other passwords. */
    static boolean isPrintableAscii(char[] password) {
        for (char c : password) {
            if (c < ' ' || c > '~') return false;
        }
        return true;
    }

    /** A space may be part of a password, so none is trimmed; but nobody sees one at the end of a line. */
    static String wrongPassword(Path file, char[] password) {
        boolean spaced = password.length > 0
                && (Character.isWhitespace(password[0]) || Character.isWhitespace(password[password.length - 1]));
        return "wrong password for " + file + (spaced ? " (the one given starts or ends with white space)" : "");
    }

    private static Credentials unpack(KeyStore store, Path file, char[] password)
            throws GeneralSecurityException, IOException {
        List<String> keys = new ArrayList<>();
        Map<String, X509Certificate> trusted = new LinkedHashMap<>();
        for (String alias : Collections.list(store.aliases())) {
            if (store.isCertificateEntry(alias)) trusted.put(alias, (X509Certificate) store.getCertificate(alias));
            else if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) keys.add(alias);
        }
        if (keys.size() != 1) {
            throw usage(file + " holds " + keys.size() + " private keys; use a keystore with exactly one");
        }
        List<X509Certificate> chain = chain(store, keys.get(0));
        if (chain.isEmpty()) throw mismatch(file);
        var entry = (KeyStore.PrivateKeyEntry) store.getEntry(keys.get(0), new KeyStore.PasswordProtection(password));
        PrivateKey key = entry.getPrivateKey();
        KeyPairs.checkSupported(key, file);
        if (!KeyPairs.match(key, chain.get(0).getPublicKey())) throw mismatch(file);
        Trust ofClients = ClientAuthorities.among(trusted, entry, chain);
        if (!trusted.isEmpty()) {
            return new Credentials(file, key, chain, Trust.of(List.copyOf(trusted.values())), ofClients);
        }
        // OpenSSL before 3.2 cannot mark a certificate as trusted, so its keystores name their CA only in the chain.
        X509Certificate last = chain.get(chain.size() - 1);
        if (!Certificates.isAuthority(last)) {
            throw usage(file + " holds no CA certificate to check the peer with; add one with 'keytool -importcert', "
                    + Remedy.OR_LOAD_PEM);
        }
        return new Credentials(file, key, chain, Trust.of(List.of(last)), ofClients);
    }

    private static SieveException mismatch(Path file) {
        return usage("the key in " + file + " does not match a certificate there; export the keystore again");
    }

    private static List<X509Certificate> chain(KeyStore store, String alias) throws KeyStoreException {
        Certificate[] certificates = store.getCertificateChain(alias);
        if (certificates == null) return List.of();
        List<X509Certificate> chain = new ArrayList<>();
        for (Certificate certificate : certificates) chain.add((X509Certificate) certificate);
        return chain;
    }

    private static String explain(Exception failure, Path file, byte[] bytes, char[] password) {
        if (new String(bytes, ISO_8859_1).contains("-----BEGIN ")) {
            return file + " is a PEM file, not a PKCS#12 keystore; " + Remedy.LOAD_PEM;
        }
        boolean locked =
                failure instanceof UnrecoverableKeyException || failure.getCause() instanceof UnrecoverableKeyException;
        if (!locked && isPrintableAscii(password)) {
            return file + " is not a PKCS#12 keystore, or is damaged; use a .p12 file from 'sieve keys'";
        }
        if (password.length == 0) {
            return file + " needs a password, or is damaged; " + Remedy.GIVE_PASSWORD;
        }
        String nextStep = isPrintableAscii(password)
                ? Remedy.CHECK_PASSWORD + ", and omit it if the file has none"
                : "use a password of printable ASCII characters";
        return wrongPassword(file, password) + "; " + nextStep;
    }
}
