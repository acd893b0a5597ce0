package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import java.util.List;

/** A message is refused as a violation, or is written back as it came, but for needless zeros in its numbers. */
class MessagesFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        return Samples.messages().stream().map(Samples::bare).toList();
    }

    @Override
    protected boolean check(byte[] input) throws SieveException {
        Message message;
        try {
            message = Samples.read(input);
        } catch (SieveException refused) {
            assertThat(refused).hasMessageContaining("broke the protocol");
            return false;
        }
        byte[] written = Samples.bare(message);
        if (written.length >= input.length) assertThat(written).isEqualTo(input);
        assertThat(Samples.bare(Samples.read(written))).isEqualTo(written);
        return true;
    }
}
