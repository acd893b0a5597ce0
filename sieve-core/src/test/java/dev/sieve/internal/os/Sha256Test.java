package dev.sieve.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.MessageDigest;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Sha256Test {
    @Test
    void agreesWithTheJdkAtEveryLengthAndWhenUsedAgain() throws Exception {
        Random random = new Random(1);
        for (Sha256 ours : List.of(Sha256.fastest(), Sha256.ofJdk())) {
            for (int length = 0; length < 300; length++) {
                byte[] bytes = new byte[length + 5];
                random.nextBytes(bytes);
                MessageDigest theirs = MessageDigest.getInstance("SHA-256");
                theirs.update(bytes, 0, length);
                ours.update(bytes, length);
                assertThat(ours.digest(bytes)).isEqualTo(theirs.digest(bytes));
            }
        }
    }
}
