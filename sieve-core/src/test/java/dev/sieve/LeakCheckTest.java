package dev.sieve;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.internal.os.Buffers;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
    @Test
    void aBufferThatIsNeverReleasedFailsTheCheck() {
        plantLeak();
        assertThatThrownBy(LeakCheck::verify).isInstanceOf(AssertionError.class).hasMessageContaining("plantLeak");
    }

    @Test
    void aReleasedBufferPasses() {
        Buffers.direct(64).release();
        assertThatCode(LeakCheck::verify).doesNotThrowAnyException();
    }

    private static void plantLeak() {
        Buffers.direct(64).writeByte(1);
    }
}
