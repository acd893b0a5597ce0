package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A message is refused as a violation, or is written back as it came, but for needless zeros in its numbers. */
class MessagesFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        byte[] unknownFeature = HexFormat.of().parseHex("010101a020abababababababa5ababababababababac02");
        return Stream.concat(Samples.messages().stream().map(Samples::bare), Stream.of(unknownFeature))
                .toList();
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
        boolean hasFeatures = message instanceof Greeting.Hello || message instanceof Greeting.Welcome;
        if (hasFeatures && written.length == input.length) {
            // A feature of a later version is dropped, so bits may be lost but none gained.
            for (int i = 0; i < input.length; i++)
                assertThat(written[i] & ~input[i]).isZero();
        } else if (written.length >= input.length) {
            assertThat(written).isEqualTo(input);
        }
        assertThat(Samples.bare(Samples.read(written))).isEqualTo(written);
        return true;
    }
}
