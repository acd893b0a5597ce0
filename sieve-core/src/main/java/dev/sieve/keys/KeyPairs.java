package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;

import dev.sieve.SieveException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.Arrays;
import java.util.List;

/** Catches keys that TLS could not use. It guards against mix-ups; the handshake is what proves possession. */
final class KeyPairs {
    /** The end of an encoded EC public key is the end of its point, and this much of it is never equal by chance. */
    private static final int POINT_TAIL_BYTES = 32;

    /** P-256, P-384 and P-521, the curves of TLS 1.3 (RFC 8446, section 4.2.3). */
    private static final List<String> TLS_CURVES = List.of("(1.2.840.10045.3.1.7)", "(1.3.132.0.34)", "(1.3.132.0.35)");

    /** The JDK refuses a certificate with a shorter key. */
    private static final int MIN_RSA_BITS = 1024;

    private KeyPairs() {}

    static void checkSupported(PrivateKey key, Path file) throws SieveException {
        String algorithm = key.getAlgorithm();
        String kind = algorithm.equals("EdDSA") ? "Ed25519 or Ed448" : algorithm;
        if (key instanceof ECKey ec) {
            // The JDK describes a curve by its names and its identifier.
            kind = ec.getParams().toString();
            if (TLS_CURVES.stream().anyMatch(kind::contains)) return;
        } else if (algorithm.equals("RSA")) {
            int bits = ((RSAKey) key).getModulus().bitLength();
            if (bits >= MIN_RSA_BITS) return;
            kind = "RSA of only " + bits + " bits";
        }
        throw usage("the key in " + file + " is of a kind that the TLS library cannot use (" + kind
                + "); use an EC P-256 or RSA key");
    }

    static boolean match(PrivateKey key, PublicKey certified) {
        if (!key.getAlgorithm().equals(certified.getAlgorithm())) return false;
        if (key instanceof RSAKey ours && certified instanceof RSAKey theirs) {
            return ours.getModulus().equals(theirs.getModulus());
        }
        return carries(key, certified) || signsFor(key, certified);
    }

    /** Most EC keys end with their public point (RFC 5915), which spares a cold JVM the curve arithmetic. */
    private static boolean carries(PrivateKey key, PublicKey certified) {
        byte[] ours = key.getEncoded();
        byte[] theirs = certified.getEncoded();
        boolean same = Arrays.equals(
                ours,
                ours.length - POINT_TAIL_BYTES,
                ours.length,
                theirs,
                theirs.length - POINT_TAIL_BYTES,
                theirs.length);
        Arrays.fill(ours, (byte) 0);
        return same;
    }

    private static boolean signsFor(PrivateKey key, PublicKey certified) {
        try {
            Signature signature = Signature.getInstance("SHA256withECDSA");
            signature.initSign(key);
            byte[] overNothing = signature.sign();
            signature.initVerify(certified);
            return signature.verify(overNothing);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
