package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.os.Libc;
import dev.sieve.internal.os.Platform;
import dev.sieve.mark.Marking;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fast marker against the {@link Oracle}. The build runs this with and without the C library. */
@org.junit.jupiter.api.Tag("also-without-native")
class MarkerPropertyTest {
    private static final List<String> HARMLESS = List.of(
            "word ", "\n", "\r\n", "\r", "é", "😀", "\u2400", "\u0124", "$5 ", "<b>", "a longer stretch of text. ");
    private static final List<String> SPLINTERS = List.of(
            "<", "$", "S", "e", ">", " ", "/", "<$", "$E", "$s", "S>", "&lt;", "&gt;", "[", "]", "<$S>", "<$e>");
    private static final int[] CHUNK_BYTES = {1, 2, 3, 5, 8, 61, 1023, 1024, 1025, 4096, Marked.BLOCK_BYTES};

    @BeforeAll
    static void loadTheLibraryWhereAllowed() {
        assertThat(Libc.load()).isEqualTo(Platform.bindingsAllowed());
    }

    @Test
    void agreesOnAnyBytesAndAnyPlacementOfTags() throws IOException {
        int sieved = 0;
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            byte[] bytes = new byte[random.nextInt(1500)];
            random.nextBytes(bytes);
            StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
            if (seed % 8 > 0) text = new StringBuilder(text.toString().replace('\0', '0'));
            int at = 0;
            for (int tag = 0; tag < 2 * (seed % 5); tag++) {
                at += random.nextInt(1 + (text.length() - at) / 2);
                text.insert(at, tag % 2 == 0 ? "<$S>" : "<$e>");
                at += 4;
            }
            Oracle oracle = Oracle.of(text.toString());
            Marked marked = mark(text.toString().getBytes(ISO_8859_1), random);
            assertThat(marked.text()).as("seed %d", seed).isEqualTo(text.toString());
            assertThat(marked.secret()).as("seed %d", seed).isEqualTo(oracle.secret());
            if (!marked.clear().isEmpty()) sieved++;
        }
        assertThat(sieved).isBetween(150, 280);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void agreesOnMarksAndOnThePlaceOfTheFirstFault(Charset charset) throws IOException {
        int faulty = 0;
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String text = text(random, random.nextInt(60), seed % 3);
            if (agree(text, charset, random)) faulty++;
        }
        assertThat(faulty).isBetween(50, 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void theParallelCheckAgreesWhereverAStripeEnds(Charset charset) throws IOException {
        int chunkBytes = 8191;
        int stripeChars = 32 * chunkBytes / (charset.equals(UTF_8) ? 1 : 2);
        String filler = ("x".repeat(700) + "$1\n").repeat(1500);
        for (String across : List.of("<$S><$E>", "<$E>", "< $S>")) {
            for (int shift = 1; shift <= 7; shift += 2) {
                String text = new StringBuilder("<$S>" + filler + "<$E>")
                        .insert(stripeChars + 5000, "<$E>")
                        .insert(2 * stripeChars - shift, across)
                        .insert(3 * stripeChars - shift, "<$S>")
                        .toString();
                byte[] bytes = encode(text, charset);
                assertThat(bytes.length).isGreaterThan(TagMarker.HOLD_BACK_BYTES);
                Marked marked = Marked.of(Marking.tags(), Document.of(bytes), chunkBytes);
                assertThat(compare(marked, text, charset)).isEqualTo(!across.equals("<$S><$E>"));
            }
        }
    }

    @Test
    void strippingLeavesOutTheTagsAndNothingElse() throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            Charset charset = List.of(UTF_8, UTF_16LE, UTF_16BE).get(seed % 3);
            String text = text(random, random.nextInt(40), 0) + "<$S><$E>";
            int chunkBytes = CHUNK_BYTES[random.nextInt(CHUNK_BYTES.length)];
            Marked marked = Marked.of(Marking.tags().strippingTags(), Document.of(encode(text, charset)), chunkBytes);
            assertThat(marked.text().getBytes(ISO_8859_1))
                    .isEqualTo(encode(text.replaceAll("(?i)<\\$[se]>", ""), charset));
            assertThat(marked.clear().getBytes(ISO_8859_1))
                    .isEqualTo(encode(text.replaceAll("(?is)<\\$s>.*?<\\$e>", ""), charset));
        }
    }

    @ParameterizedTest
    @CsvSource({"[[s]],[[e]]", "<secret>,</secret>", "BEGIN,END", "{,}", "@@7f3a,7f3b@@", "-- on --,-- off --"})
    void customTagsMarkWhatTheDefaultOnesWould(String open, String close) throws IOException {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            String text = "." + text(random, random.nextInt(40), 0) + "<$S>.<$E>";
            String custom = text.replace("<$S>", open)
                    .replace("<$s>", open.toUpperCase(Locale.ROOT))
                    .replace("<$E>", close)
                    .replace("<$e>", close.toLowerCase(Locale.ROOT));
            Marked marked = Marked.of(Marking.tags(open, close), Document.of(custom.getBytes(UTF_8)), 1 + seed);
            assertThat(marked.clear())
                    .as(custom)
                    .isEqualTo(Marked.of(Marking.tags(), text).clear())
                    .isNotEmpty();
        }
    }

    private static boolean agree(String text, Charset charset, Random random) throws IOException {
        return compare(mark(encode(text, charset), random), text, charset);
    }

    /** Says whether the text has a fault. */
    private static boolean compare(Marked marked, String text, Charset charset) {
        Oracle oracle = Oracle.of(text);
        byte[] bytes = encode(text, charset);
        BitSet expected = new BitSet();
        BitSet secret = oracle.secret();
        for (int from = secret.nextSetBit(0); from >= 0; from = secret.nextSetBit(secret.nextClearBit(from))) {
            expected.set(
                    encode(text.substring(0, from), charset).length,
                    encode(text.substring(0, secret.nextClearBit(from)), charset).length);
        }
        if (oracle.faultAt() >= 0 || !text.toLowerCase(Locale.ROOT).contains("<$s>")) expected.set(0, bytes.length);
        String name = text.length() < 2000 ? text : "a long text";
        assertThat(Arrays.mismatch(marked.text().getBytes(ISO_8859_1), bytes))
                .as(name)
                .isEqualTo(-1);
        expected.xor(marked.secret());
        assertThat(expected.nextSetBit(0))
                .as("the first wrong mark in %s", name)
                .isEqualTo(-1);
        if (oracle.faultAt() < 0) return false;
        assertThat(marked.notes())
                .as(name)
                .singleElement()
                .asString()
                .startsWith(Oracle.position(text, oracle.faultAt()) + ":");
        return true;
    }

    private static Marked mark(byte[] bytes, Random random) throws IOException {
        Document document = random.nextBoolean() ? Document.of(bytes) : Marked.stream(bytes);
        return Marked.of(Marking.tags(), document, CHUNK_BYTES[random.nextInt(CHUNK_BYTES.length)]);
    }

    private static byte[] encode(String text, Charset charset) {
        return (charset.equals(UTF_8) ? text : "\ufeff" + text).getBytes(charset);
    }

    /** Returns well-formed text, but for some clusters of pieces of tags. */
    private static String text(Random random, int parts, int clusters) {
        List<String> text = new ArrayList<>();
        boolean inside = false;
        for (int part = 0; part < parts || inside; part++) {
            if (random.nextInt(4) > 0) {
                text.add(HARMLESS.get(random.nextInt(HARMLESS.size())));
            } else {
                String tag = inside ? "<$E>" : "<$S>";
                text.add(random.nextBoolean() ? tag : tag.toLowerCase(Locale.ROOT));
                inside = !inside;
            }
        }
        for (int cluster = 0; cluster < clusters; cluster++) {
            int at = random.nextInt(text.size() + 1);
            for (int i = 0; i < 4; i++) text.add(at, SPLINTERS.get(random.nextInt(SPLINTERS.size())));
        }
        return String.join("", text);
    }
}
