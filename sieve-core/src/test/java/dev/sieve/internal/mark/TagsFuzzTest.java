package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.mark.Marking;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Bytes are delivered exactly, marks do not depend on where blocks end, and they are those of the slow oracle. */
class TagsFuzzTest extends FuzzTest {
    private static final Pattern LONG_GAP = Pattern.compile("[ \t\r\n/\\\\]{100}");
    private static final String LETTER = "Dear <$S>Ann<$E>,\r\nyou owe $5 <b>for</b> <$s>tea<$e>.";

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(
                latin1(LETTER, "a < $S>b<$E>", "&lt;$S&gt;a<$E>", "<$S>a<$S>b", "[$S] <$S>a<$E>", "a [[b]] c [ [d]]"));
        seeds.add(LETTER.getBytes(UTF_16));
        seeds.add(("\ufeff" + LETTER).getBytes(UTF_16LE));
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1);
        Marked marked = inAnyBlocks(Marking.tags(), input);
        assertThat(marked.text()).isEqualTo(text);
        assertThat(inAnyBlocks(Marking.tags().singlePass(), input).text()).isEqualTo(text);
        assertThat(inAnyBlocks(Marking.tags("[[", "]]"), input).text()).isEqualTo(text);

        if (marked.clear().isEmpty()) return false;
        // The marker knows more near misses than the oracle, but looks only so far for their ends.
        if (new EncodedText(input).charset().equals(UTF_8)
                && !LONG_GAP.matcher(text).find()) {
            assertThat(marked.secret()).isEqualTo(Oracle.of(text).secret());
        }
        assertThat(inAnyBlocks(Marking.tags().strippingTags(), input).clear()).isEqualTo(marked.clear());
        return true;
    }

    private static Marked inAnyBlocks(Marking marking, byte[] input) throws IOException {
        Marked whole = Marked.of(marking, Document.of(input), 2 * input.length + 2);
        assertThat(Marked.of(marking, Document.of(input), pieceBytes(input))).isEqualTo(whole);
        return whole;
    }
}
