package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;

/** Whatever a policy reads, the bytes are delivered exactly, no rule fails, and marks do not depend on block ends. */
abstract class MarkingFuzzTest extends FuzzTest {
    static Marks marks(Policy policy, String name, byte[] input) {
        Marks whole = Marks.of(policy.marking(), Marks.file(name, input), 2 * input.length + 2);
        assertThat(whole.delivered()).isEqualTo(new String(input, ISO_8859_1));
        assertThat(Marks.of(policy.marking(), Marks.file(name, input), pieceBytes(input))
                        .secret())
                .isEqualTo(whole.secret());
        return whole;
    }
}
