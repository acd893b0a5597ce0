package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.Printable;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.text.UrlNames;
import java.io.ByteArrayInputStream;
import java.util.List;

/** All that reads a name: patterns, lists of files, remote paths, URL escapes and bytes that are not UTF-8. */
class NamesFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "*.[a-c[:digit:]]\nd/e.b",
                "+ /a/**/b?/***\na/x/b1",
                "./a\r\n# b\n",
                "a\0b\0",
                "\377\376a\0\n\0",
                "a/../%e9\351");
    }

    @Override
    protected boolean check(byte[] input) {
        String text = RawText.decode(input);
        assertThat(RawText.encode(text)).isEqualTo(input);
        assertThat(UrlNames.decode(UrlNames.encode(text).getBytes(US_ASCII))).isEqualTo(text);
        assertThat(RawText.encode(UrlNames.decode(input))).hasSizeLessThanOrEqualTo(input.length);
        assertThat(Printable.of(text).chars().noneMatch(Character::isISOControl))
                .isTrue();
        checkPath(text);
        checkList(input, true);
        checkList(input, false);
        String[] lines = text.split("\n", 2);
        return lines.length == 2 && matches(lines[0], lines[1]);
    }

    private static void checkPath(String text) {
        try {
            String path = Names.normalise(text);
            if (!path.isEmpty()) assertThat(path.split("/", -1)).doesNotContain("", ".", "..");
            assertThat(path).doesNotContain("\0");
        } catch (SieveException refused) {
            assertThat(refused).hasMessageContaining("; ");
        }
    }

    private static void checkList(byte[] input, boolean nulSeparated) {
        try {
            assertThat(NameList.read(new ByteArrayInputStream(input), nulSeparated))
                    .noneMatch(name -> name.isEmpty() || name.contains("\0") || name.startsWith("./"));
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
        }
    }

    private static boolean matches(String pattern, String name) {
        Excludes excludes;
        try {
            excludes = Excludes.of(List.of(pattern));
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageContaining("exclude pattern");
            return false;
        }
        boolean matches = excludes.matches(name, false);
        if (pattern.matches("[a-z.*?]+") && name.matches("[a-z.]+") && pattern.length() < 8) {
            assertThat(matches)
                    .isEqualTo(name.matches(
                            pattern.replace(".", "\\.").replace('?', '.').replaceAll("\\*+", ".*")));
        }
        return matches;
    }
}
