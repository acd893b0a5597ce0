package dev.sieve.mark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SievedDocumentTest {
    @Test
    void makesTwoListsThatTakeTurns() {
        SievedDocument sieved = SievedDocument.sieve("a<$S>b<$E><$S>c<$E>d<$S>e<$E>".getBytes(UTF_8));
        assertThat(sieved.secureFirst()).isFalse();
        assertThat(texts(sieved.plain())).containsExactly("a", "d");
        assertThat(texts(sieved.secure())).containsExactly("<$S>b<$E><$S>c<$E>", "<$S>e<$E>");
        assertThat(sieved.integrate()).asString(UTF_8).isEqualTo("a<$S>b<$E><$S>c<$E>d<$S>e<$E>");
        assertThat(sieved.secure()).allMatch(ByteBuffer::isReadOnly);
    }

    @Test
    void integratingUndoesSievingAcrossChunks() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < seed; i++) {
                text.append("p".repeat(i == 0 ? seed % 2 : 1 + random.nextInt(200_000)));
                text.append("<$S>").append("s".repeat(random.nextInt(200_000))).append("<$E>");
            }
            byte[] document = text.toString().getBytes(UTF_8);
            SievedDocument sieved = SievedDocument.sieve(document);
            assertThat(sieved.secure()).hasSize(seed);
            assertThat(Arrays.mismatch(sieved.integrate(), document)).isEqualTo(-1);
        }
    }

    @Test
    void strippingLeavesTheDocumentUntouched() {
        byte[] document = "<$S>a<$E>b<$S><$E>c".getBytes(UTF_8);
        SievedDocument sieved = SievedDocument.sieve(document, Marking.tags().strippingTags());
        assertThat(texts(sieved.secure())).containsExactly("a");
        assertThat(texts(sieved.plain())).containsExactly("bc");
        assertThat(document).asString(UTF_8).isEqualTo("<$S>a<$E>b<$S><$E>c");
    }

    @Test
    void brokenMarkupGivesOneSecureSegmentAndANote() {
        byte[] document = "a<$E>".getBytes(UTF_8);
        SievedDocument sieved = SievedDocument.sieve(document);
        assertThat(sieved.plain()).isEmpty();
        assertThat(texts(sieved.secure())).containsExactly("a<$E>");
        assertThat(sieved.notes()).singleElement().asString().startsWith("line 1, column 2");
        assertThatThrownBy(() -> SievedDocument.sieve(document, Marking.tags().strippingTags()))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void theUniformMarkingsIgnoreTags() {
        byte[] document = "a<$S>b<$E>".getBytes(UTF_8);
        assertThat(SievedDocument.sieve(document, Marking.secureOnly()).plain()).isEmpty();
        assertThat(SievedDocument.sieve(document, Marking.allPublic()).secure()).isEmpty();
    }

    @Test
    void listsThatCannotTakeTurnsAreRefused() {
        List<ByteBuffer> one = List.of(ByteBuffer.allocate(1));
        assertThatThrownBy(() -> new SievedDocument(one, List.of(), false, List.of()))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private static List<String> texts(List<ByteBuffer> segments) {
        return segments.stream()
                .map(segment -> UTF_8.decode(segment).toString())
                .toList();
    }
}
