package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.vault.internal.cipher.Aead;
import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** Key material. It is wiped on close, and leaves only through {@link #expose}. */
public final class Secret implements AutoCloseable {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] bytes;
    private volatile boolean wiped;

    /** Takes over the array. */
    public Secret(byte[] bytes) {
        this.bytes = bytes;
    }

    public static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    public static Secret random(int length) {
        return new Secret(randomBytes(length));
    }

    /** Returns the array itself. After close it throws, so that nothing is ever encrypted under zeros. */
    public byte[] expose() {
        if (wiped) throw new IllegalStateException("the key is wiped");
        return bytes;
    }

    /** Derives a key with HKDF-SHA-256. */
    public Secret derive(byte[] salt, String label) {
        return hkdf(new SHA256Digest(), new HKDFParameters(expose(), salt, label.getBytes(US_ASCII)), Aead.KEY_BYTES);
    }

    /** Derives bytes with HKDF-Expand and SHA-512, from a key that is uniformly random already. */
    public Secret expand(byte[] info, int length) {
        return hkdf(new SHA512Digest(), HKDFParameters.skipExtractParameters(expose(), info), length);
    }

    private static Secret hkdf(Digest digest, HKDFParameters parameters, int length) {
        HKDFBytesGenerator generator = new HKDFBytesGenerator(digest);
        generator.init(parameters);
        byte[] derived = new byte[length];
        generator.generateBytes(derived, 0, length);
        return new Secret(derived);
    }

    @Override
    public void close() {
        wiped = true;
        Arrays.fill(bytes, (byte) 0);
    }
}
