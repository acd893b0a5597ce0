package dev.sieve.vault.internal.age;

import dev.sieve.vault.internal.cipher.Sodium;
import java.util.Arrays;
import java.util.Objects;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.jspecify.annotations.Nullable;

/** The function X25519 of RFC 7748, which clamps its scalar. */
public final class Curve {
    public static final int BYTES = 32;

    private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, BYTES);

    private Curve() {}

    /** Returns null if the product is zero, as it is for a point of low order whatever the scalar. */
    public static byte @Nullable [] multiply(Secret scalar, byte[] point) {
        if (scalar.expose().length != BYTES || point.length != BYTES) {
            throw new IllegalArgumentException("X25519 takes " + BYTES + " bytes");
        }
        // This is most of the work for a small file and for an edge, and libsodium does it in a fraction of Java's
        // time.
        if (!Sodium.READY) return multiplyInJava(scalar, point);
        byte[] product = new byte[BYTES];
        return Sodium.crypto_scalarmult_curve25519(product, scalar.expose(), point) == 0 ? product : null;
    }

    static byte @Nullable [] multiplyInJava(Secret scalar, byte[] point) {
        byte[] product = new byte[BYTES];
        return X25519.calculateAgreement(scalar.expose(), 0, point, 0, product, 0) ? product : null;
    }

    /** The library's own way builds tables first, which costs a command more than it saves. */
    static byte[] publicKey(Secret scalar) {
        return Objects.requireNonNull(multiply(scalar, BASE_POINT));
    }
}
