package dev.sieve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.mark.Marking;
import dev.sieve.mark.SievedDocument;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextsTest {
    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.25, 0.5, 0.75, 0.9})
    void fiveEqualSecretsMakeUpTheShare(double share) {
        SievedDocument sieved = SievedDocument.sieve(Texts.marked(Texts.MEGABYTE, share));
        assertThat(sieved.notes()).isEmpty();
        assertThat(sieved.secure()).extracting(ByteBuffer::remaining).hasSize(5).containsOnly((int)
                Math.round(share * 200_000));
    }

    @Test
    void aDenseTextHasTwentyBytesBetweenTagsInEveryTwoHundred() {
        SievedDocument sieved =
                SievedDocument.sieve(Texts.dense(20_000), Marking.tags().strippingTags());
        assertThat(sieved.secure())
                .extracting(ByteBuffer::remaining)
                .hasSize(100)
                .containsOnly(20);
    }
}
