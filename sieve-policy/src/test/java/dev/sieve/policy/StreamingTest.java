package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.mark.Marking;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The promises that hold however a document is read. */
class StreamingTest {
    private static final int MIB = 1 << 20;
    private static final String LINE =
            "nothing to see in this line of ordinary text, which goes on for a little while\n";
    /** More than is ever held back. */
    private static final String LONG = LINE.repeat(9 * MIB / LINE.length());

    private static final String DOCUMENT_SCOPE = "keywords: {words: [Bluefinch], scope: document}";

    /** A policy, a name, and a document as a start, a record that repeats, and an end. */
    private record Sample(String policy, String name, String start, String record, String end) {
        String shown(int shift, int records) {
            return start + " ".repeat(shift) + "\n" + record.repeat(records) + end;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Sample> samples() {
        return Stream.of(
                new Sample("{csv: {secret: b}, detect: email}", "a.csv", "a,b\n", "é ⟦a@b.org⟧,⟦\"x\r\n😀\"⟧\r\n", ""),
                new Sample(
                        "{json: {secret: $..b}, detect: email}",
                        "a.json",
                        "[",
                        "{\"a\":\"⟦a\\u0040b.org⟧\",\"b\":⟦[1,\"é\"]⟧},",
                        "1]"),
                new Sample(
                        "{xml: {secret: [b, '@c']}}",
                        "a.xml",
                        "<r>",
                        "<a c='⟦é⟧'><!--⟦-x⟧--><b>⟦<![CDATA[]>]]>⟧</b></a>",
                        "</r>"),
                new Sample(
                        "keywords: {words: blue finch, scope: paragraph}",
                        "a.txt",
                        "x",
                        "y\n\n⟦a\nblue\nfinch\né⟧\n\n",
                        ""));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void marksDoNotDependOnWhereABlockEnds(Sample sample) {
        Marking marking = Marks.policy(sample.policy()).marking();
        for (java.nio.charset.Charset charset : List.of(UTF_8, java.nio.charset.StandardCharsets.UTF_16LE)) {
            String shown = "\ufeff" + sample.shown(0, 30);
            Document file = Marks.file(sample.name(), Marks.unmarked(shown).getBytes(charset));
            for (int chunkBytes : new int[] {1, 7, 1023, 4096})
                assertThat(Marks.of(marking, file, chunkBytes).shown(charset)).isEqualTo(shown);
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void marksDoNotDependOnWhereTheWorkIsDivided(Sample sample) {
        Marking marking = Marks.policy(sample.policy()).marking();
        int length = Marks.unmarked(sample.record()).getBytes(UTF_8).length;
        for (int shift = 0; shift < length; shift++) {
            // Without line ends JSON and XML are cut anywhere, so each byte of a record gets its turn.
            String shown = sample.shown(shift, 270_000 / length)
                    .replace(" \n", sample.name().matches("a.(json|xml)") ? " " : " \n");
            Marks marks = Marks.of(
                    marking, Marks.file(sample.name(), Marks.unmarked(shown).getBytes(UTF_8)), 50_001 + shift);
            assertThat(marks.shown(UTF_8).equals(shown))
                    .as("shifted by %d: %s", shift, marks.notes())
                    .isTrue();
        }
    }

    @Test
    void aScopeOfAnySizeIsSecretFromItsStart() {
        Marks marks = Marks.of("keywords: {words: Bluefinch, scope: page}", "a.txt", "one\f" + LONG + "Bluefinch\ftwo");
        assertThat(marks.clear()).isEqualTo("one\f\ftwo");
        assertThat(Marks.of(DOCUMENT_SCOPE, "a.txt", LONG).secret().isEmpty()).isTrue();
    }

    @Test
    void aLateFaultInALargeValueLeaksNothing() {
        String elements = ("{\"name\":1,\"a\":\"" + LINE.strip() + "\"},\n").repeat(90_000);
        Marks.of("json: {secret: $.name}", "a.json", "[" + elements + "1")
                .assertAllSecret("line 90001: malformed JSON");
        Marks.of("xml: {secret: b}", "a.xml", "<a><b/>" + LONG + "</c>").assertAllSecret("malformed XML");
        assertThat(Marks.of("json: {secret: $.name}", "a.json", "[" + elements + "1]")
                        .secret()
                        .cardinality())
                .isEqualTo(90_000);
    }

    @Test
    void aStreamIsSecretWhereItCannotBeHeldBack() {
        Marks.ofStream(DOCUMENT_SCOPE, LONG.getBytes(UTF_8)).assertAllSecret("held back for only 4 MiB");
        assertThat(Marks.ofStream(DOCUMENT_SCOPE, LONG.substring(0, 3 * MIB).getBytes(UTF_8))
                        .secret()
                        .isEmpty())
                .isTrue();
        assertThat(Marks.ofStream(
                                "keywords: {words: x, scope: line}",
                                LONG.replace('x', 'y').getBytes(UTF_8))
                        .secret()
                        .isEmpty())
                .isTrue();
    }

    @Test
    void aStreamIsNotReadFarAhead() throws IOException {
        ByteArrayInputStream in = new ByteArrayInputStream((LONG + LONG).getBytes(UTF_8));
        Marker marker = Marks.policy(DOCUMENT_SCOPE).marking().marker();
        try (MarkedStream stream = marker.open(Document.of(Channels.newChannel(in)), Marks.BLOCK_BYTES, note -> {})) {
            stream.next().release();
            assertThat(2 * LONG.length() - in.available()).isLessThanOrEqualTo(9 * MIB);
        }
    }

    @Test
    void textThatChangesAfterTheCheckNeverLeaves() throws IOException {
        byte[] bytes = (LONG + LONG).getBytes(UTF_8);
        int changed = bytes.length - 100;
        long[] left = {0};
        Marker marker = Marks.policy(DOCUMENT_SCOPE).marking().marker();
        try (MarkedStream stream = marker.open(Marks.file("a.txt", bytes), Marks.BLOCK_BYTES, note -> {})) {
            System.arraycopy("Bluefinch".getBytes(UTF_8), 0, bytes, changed, 9);
            assertThatThrownBy(() -> {
                        for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                            left[0] += chunk.length();
                            chunk.release();
                        }
                    })
                    .isInstanceOf(DocumentChangedException.class);
        }
        assertThat(left[0]).isLessThan(changed);
    }

    @Test
    void aHoleEndsTheTextAndIsNotRead() throws IOException {
        byte[] text = LONG.substring(0, MIB + 4096).getBytes(UTF_8);
        long tail = 1L << 40;
        Document sparse = new Document() {
            @Override
            public long size() {
                return tail + 100;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                for (long at = position; into.hasRemaining(); at++)
                    into.put(at < text.length ? text[(int) at] : (byte) (at < tail ? 0 : 'x'));
            }

            @Override
            public long nextData(long position) {
                return position < text.length ? position : Math.max(position, tail);
            }

            @Override
            public long nextHole(long position) {
                return position < text.length ? text.length : size();
            }
        };
        Marks marks = Marks.of(Policy.builtin("pii").marking(), sparse, Marks.BLOCK_BYTES);
        assertThat(marks.delivered().length()).isEqualTo(text.length + 100);
        assertThat(marks.secret().nextSetBit(0)).isBetween(text.length - 256 * 1024, text.length);
        assertThat(marks.covers(text.length - 1, text.length + 100)).isTrue();
        marks.assertWarns("not text");
    }

    @Test
    void aLineThatIsTooLongIsSecret() {
        Marks.expect("builtin:pii", "a.log", "one\n⟦" + "a ".repeat(300_000) + "⟧\ntwo\n")
                .assertWarns("line 2: a line is longer than 256 KiB");
    }

    @Test
    void tagsAndAPolicyAddUp() throws IOException {
        Policy policy = Policy.builtin("pii");
        Document file = Marks.file("a.txt", "Hi <$S>Ann<$E>, at a@b.org or 999-<$S>17<$E>-5017".getBytes(UTF_8));
        assertThat(Marks.of(policy.marking(Marking.tags()), file, 5).shown(UTF_8))
                .startsWith("Hi ⟦<$S>Ann<$E>⟧, at ⟦a@b.org⟧ or ");
        assertThat(Marks.of(policy.marking(Marking.tags().strippingTags()), file, 5)
                        .shown(UTF_8))
                .isEqualTo("Hi ⟦Ann⟧, at ⟦a@b.org⟧ or ⟦999-17-5017⟧");
        Marks.of(policy.marking(Marking.tags()), Marks.file("a.txt", "Hi".getBytes(UTF_8)), 5)
                .assertAllSecret("no <$S> tags");
    }

    @Test
    void anEmptyFileNeedsNoRule() {
        assertThat(Marks.of("csv: {public: a}", "a.csv", "").notes()).isEmpty();
    }
}
