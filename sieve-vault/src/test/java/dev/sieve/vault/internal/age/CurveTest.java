package dev.sieve.vault.internal.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.vault.internal.cipher.Sodium;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CurveTest {
    @Test
    void libsodiumAndJavaAgree() {
        assumeTrue(Sodium.READY, "libsodium is not installed");
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            byte[] bytes = new byte[Curve.BYTES];
            random.nextBytes(bytes);
            // The points 0 and 1 are of low order. The others are random, so half have the bit that X25519 ignores.
            byte[] point = Arrays.copyOf(new byte[] {(byte) round}, Curve.BYTES);
            if (round > 1) random.nextBytes(point);
            try (Secret scalar = new Secret(bytes)) {
                byte[] product = Curve.multiply(scalar, point);
                assertThat(product).isEqualTo(Curve.multiplyInJava(scalar, point));
                assertThat(product == null).isEqualTo(round <= 1);
            }
        }
    }
}
