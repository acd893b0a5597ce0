package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** What a server hands a client inside TLS, and from which all that binds a plain channel to the session derives. */
final class SessionSecret implements AutoCloseable {
    public static final int BYTES = 32;
    public static final int PROOF_BYTES = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] secret;
    private boolean wiped;

    /** Takes over the array. */
    public SessionSecret(byte[] secret) {
        this.secret = secret;
    }

    public static SessionSecret generate() {
        return new SessionSecret(randomBytes(BYTES));
    }

    public static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** The only way to the bytes, for writing them into the server's welcome. */
    public synchronized byte[] exposeSecret() {
        // A wiped secret is all zeros, with which anyone could make a proof.
        if (wiped) throw new IllegalStateException("the session is over");
        return secret;
    }

    /** Returns a side's proof that it knows the secret, for the join that {@code transcript} records. */
    public byte[] proof(Role role, byte[] transcript) {
        HMac hmac = new HMac(new SHA256Digest());
        hmac.init(new KeyParameter(derive("sieve/1 join " + role.label(), new byte[0])));
        hmac.update(transcript, 0, transcript.length);
        byte[] proof = new byte[PROOF_BYTES];
        hmac.doFinal(proof, 0);
        return proof;
    }

    /** Returns the authenticator of the frames that one side writes on the channel of this join. */
    public FrameMac frameMac(Role writer, byte[] transcript, MacSuite suite, boolean nativeAllowed) {
        return frameMac(writer.label(), transcript, suite, nativeAllowed);
    }

    FrameMac keepAliveMac(byte[] transcript, MacSuite suite) {
        return frameMac("keep-alive", transcript, suite, false);
    }

    private FrameMac frameMac(String use, byte[] transcript, MacSuite suite, boolean nativeAllowed) {
        String label = "sieve/1 " + (suite == MacSuite.GMAC ? "gmac " : "poly1305 ") + use;
        return new FrameMac(suite, derive(label, transcript), nativeAllowed);
    }

    private synchronized byte[] derive(String label, byte[] salt) {
        HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(new HKDFParameters(exposeSecret(), salt, label.getBytes(US_ASCII)));
        byte[] key = new byte[MacFunction.KEY_BYTES];
        hkdf.generateBytes(key, 0, key.length);
        return key;
    }

    @Override
    public synchronized void close() {
        wiped = true;
        Arrays.fill(secret, (byte) 0);
    }
}
