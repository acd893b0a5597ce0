package dev.sieve.vault.internal.age;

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
        byte[] product = new byte[BYTES];
        return X25519.calculateAgreement(scalar.expose(), 0, point, 0, product, 0) ? product : null;
    }

    /** The library's own way builds tables first, which costs a command more than it saves. */
    static byte[] publicKey(Secret scalar) {
        return Objects.requireNonNull(multiply(scalar, BASE_POINT));
    }
}
