package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.mark.Marking;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of marked text, and what becomes of it. */
class MarkedTextTest {
    private static final String LONG_TEXT = "a public line..\n".repeat(TagMarker.HOLD_BACK_BYTES / 16);

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1", "windows-1252", "EUC-JP", "UTF-16", "x-UTF-16LE-BOM"})
    void wellFormedTagsTravelWithTheSecretAndAreDelivered(Charset charset) throws IOException {
        byte[] bytes = "café <$S>one<$E> and <$s>two<$e>.".getBytes(charset);
        Marked marked = Marked.of(Marking.tags(), Document.of(bytes), 7);
        assertThat(marked.text().getBytes(ISO_8859_1)).isEqualTo(bytes);
        assertThat(marked.clear().getBytes(ISO_8859_1)).isEqualTo("café  and .".getBytes(charset));
        assertThat(marked.notes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "no tags at all,UTF-8,no <$S> tags",
        "no tags at all,UTF-16,no <$S> tags",
        "a <$S>b<$E>,UTF-16LE,not text",
        "a <$S>b<$E>,UTF-16BE,not text",
        "a <$S>b<$E>,X-UTF-32LE-BOM,not text",
        "a <$S>b<$E>,X-UTF-32BE-BOM,not text"
    })
    void withoutTagsOrTextAllIsSecretEvenWhenStripping(String text, Charset charset, String note) throws IOException {
        for (Marking marking : List.of(Marking.tags(), Marking.tags().strippingTags())) {
            Marked marked = Marked.of(marking, Document.of(text.getBytes(charset)), 64);
            assertThat(marked.text().getBytes(ISO_8859_1)).isEqualTo(text.getBytes(charset));
            assertThat(marked.clear()).isEmpty();
            assertThat(marked.notes()).singleElement().asString().contains(note, "over TLS");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <$E>                  | 4 | closes nothing
            <S>x<$E>              | 8 | closes nothing
            <$S>x                 | 4 | never closed
            <$S>x<$S>y<$E><$E>    | 9 | inside a secret
            < $S>x< $E>           | 4 | mistyped
            <$S >x<$E >           | 4 | mistyped
            <$ S>x<$ E>           | 4 | mistyped
            <$S>x</$E>            | 9 | mistyped
            <$S x <$E             | 4 | mistyped
            $S>x$E>               | 4 | mistyped
            [$S]x[$E]             | 4 | mistyped
            ＜$S＞x＜$E＞         | 4 | mistyped
            &lt;$S&gt;x&lt;$E&gt; | 4 | mistyped
            &#60;$S&#62;x         | 4 | mistyped
            &amp;lt;$S&amp;gt;x   | 4 | mistyped
            %3C$S%3Ex             | 4 | mistyped
            %3C%24S%3Ex%3C%24E%3E | 4 | mistyped
            &lt;&#36;S&gt;x       | 4 | mistyped
            &lt;&#x24;S&gt;x      | 4 | mistyped
            """)
    void brokenMarkupIsWhollySecretWithItsPlaceAndCannotBeStripped(String broken, int column, String fault)
            throws IOException {
        for (String before : List.of("", "$5 and $ 6\n".repeat(20), LONG_TEXT)) {
            String text = before + "sound <$S>secret<$E>\r\né: " + broken;
            String place = "line " + (before.lines().count() + 2) + ", column " + column + ":";
            Marked marked = Marked.of(Marking.tags(), text);
            assertThat(marked.clear().length()).isZero();
            assertThat(marked.notes())
                    .singleElement()
                    .asString()
                    .startsWith(place)
                    .contains(fault, "all of it");
            assertThatThrownBy(() -> Marked.of(Marking.tags().strippingTags(), text))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(place, "cannot be stripped");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"$5 <b>", "echo $SHELL $EDITOR", "a < $x", "US$ 5", "$", "<$"})
    void ordinaryDollarsAreNoFault(String text) throws IOException {
        assertThat(Marked.of(Marking.tags(), "<$S>x<$E>" + text).clear()).isEqualTo(text);
    }

    @Test
    void narrowTagsAppendedToUtf16AreAFault() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes("\ufeffa <$S>b<$E> c".getBytes(UTF_16LE));
        file.writeBytes("<$S>secret<$E>".getBytes(UTF_8));
        Marked marked = Marked.of(Marking.tags(), Document.of(file.toByteArray()), 64);
        assertThat(marked.clear()).isEmpty();
        assertThat(marked.notes()).singleElement().asString().contains("UTF-16");
    }

    @Test
    void aSinglePassHoldsBackEnoughToCatchAMistypedTag() throws IOException {
        String secret = "#".repeat(TagMarker.HOLD_BACK_BYTES - 16);
        byte[] bytes = ("<$S>x<$E>" + LONG_TEXT + "<S>" + secret + "<$E>" + LONG_TEXT).getBytes(UTF_8);
        for (Document document : List.of(Document.of(bytes), Marked.stream(bytes))) {
            for (int chunkBytes : document.isStream() ? new int[] {Marked.BLOCK_BYTES} : new int[] {4099, 100_000}) {
                Marked marked = Marked.of(Marking.tags().singlePass(), document, chunkBytes);
                String clear = marked.clear();
                assertThat(clear.length()).isPositive();
                assertThat(LONG_TEXT.startsWith(clear))
                        .as("only the first public text is clear")
                        .isTrue();
                assertThat(marked.text().length()).isEqualTo(bytes.length);
                assertThat(marked.notes()).singleElement().asString().contains("line 65537,", "the rest of it");
            }
        }
    }

    @Test
    void aSinglePassKeepsTextSecretUntilATagIsInSight() throws IOException {
        Marked marked = Marked.of(Marking.tags().singlePass(), LONG_TEXT + LONG_TEXT + "<$S>x<$E>end");
        assertThat(marked.secret().nextClearBit(0)).isGreaterThan(LONG_TEXT.length() / 2);
        assertThat(marked.notes()).singleElement().asString().contains("comes late");
    }

    @Test
    void textThatChangesAfterTheCheckNeverComesOut() throws IOException {
        byte[] bytes = ("<$S>x<$E>" + LONG_TEXT + LONG_TEXT).getBytes(UTF_8);
        int changedAt = bytes.length / 2;
        AtomicInteger handedOut = new AtomicInteger();
        try (MarkedStream stream = Marking.tags().marker().open(Document.of(bytes), 65_536, note -> {})) {
            bytes[changedAt] = '#';
            assertThatThrownBy(() -> {
                        for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                            handedOut.addAndGet(chunk.length());
                            chunk.release();
                        }
                    })
                    .isInstanceOf(DocumentChangedException.class);
        }
        assertThat(handedOut.get()).isBetween(1, changedAt);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 64, 65, 65_535, 65_536, 65_537, 131_072, 200_000})
    void fingerprintsComeBackInOrderWhetherOrNotTheySpill(int count) throws IOException {
        int[] written = new Random(count).ints(count).toArray();
        int[] read = new int[count];
        try (IntSpool fingerprints = new IntSpool()) {
            for (int each : written) fingerprints.add(each);
            for (int i = 0; i < count; i++) read[i] = fingerprints.next();
        }
        assertThat(Arrays.mismatch(read, written)).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"'',b", "a,a", "<s>,<S>", "ab,abc", "é,b", "' a',b"})
    void tagsThatCannotBeToldApartOrFoundAreRefused(String open, String close) {
        assertThatThrownBy(() -> Marking.tags(open, close)).isInstanceOf(IllegalArgumentException.class);
    }
}
