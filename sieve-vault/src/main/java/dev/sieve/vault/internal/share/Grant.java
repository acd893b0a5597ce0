package dev.sieve.vault.internal.share;

import dev.sieve.vault.internal.age.Curve;
import dev.sieve.vault.internal.age.Secret;
import dev.sieve.vault.internal.age.X25519Identity;
import java.math.BigInteger;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * A collection's key s as two scalars, a for the edge and b for a viewer, such that X25519(b, X25519(a, E)) equals
 * X25519(s, E) for every point E of the curve. This is the transform of Blaze, Bleumer and Strauss (1998).
 *
 * <p>Either share alone says nothing of s. Whoever has both has s.
 */
public record Grant(EdgeShare edge, ViewerShare viewer) implements AutoCloseable {
    /** The order L of the curve's large subgroup (RFC 7748, section 4.1). */
    private static final BigInteger ORDER =
            BigInteger.TWO.pow(252).add(new BigInteger("14def9dea2f79cd65812631a5cf5d3ed", 16));

    private static final int COFACTOR_BITS = 3;
    private static final int CLAMPED_BITS = 255;

    /** BigInteger takes varying time and cannot be wiped, so this is for the owner's own machine. */
    public static Grant of(X25519Identity collection) {
        BigInteger s = clamped(collection.scalar());
        while (true) {
            BigInteger b;
            try (Secret drawn = Secret.random(Curve.BYTES)) {
                b = clamped(drawn);
            }
            BigInteger inverse = b.shiftLeft(COFACTOR_BITS).modInverse(ORDER);
            BigInteger a = s.multiply(inverse).mod(ORDER).shiftLeft(COFACTOR_BITS);
            // X25519 sets the top bit. It also ignores a point's sign, so -a serves where a lacks that bit.
            if (a.bitLength() < CLAMPED_BITS) a = ORDER.shiftLeft(COFACTOR_BITS).subtract(a);
            if (a.bitLength() != CLAMPED_BITS) continue;
            Secret credential = Secret.random(ShareText.FIELD_BYTES);
            return new Grant(
                    new EdgeShare(scalar(a), EdgeShare.verifierOf(credential.expose())),
                    new ViewerShare(scalar(b), credential, collection.recipient()));
        }
    }

    private static BigInteger clamped(Secret scalar) {
        return new BigInteger(1, Arrays.reverse(scalar.expose()))
                .shiftRight(COFACTOR_BITS)
                .shiftLeft(COFACTOR_BITS)
                .clearBit(CLAMPED_BITS)
                .setBit(CLAMPED_BITS - 1);
    }

    private static Secret scalar(BigInteger value) {
        return new Secret(Arrays.reverseInPlace(BigIntegers.asUnsignedByteArray(Curve.BYTES, value)));
    }

    @Override
    public void close() {
        edge.close();
        viewer.close();
    }
}
