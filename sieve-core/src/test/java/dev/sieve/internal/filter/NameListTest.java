package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.SieveException;
import dev.sieve.internal.text.RawText;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;

class NameListTest {
    @Test
    void everyEncodingAndLineEndingGivesTheSameNames() throws Exception {
        for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
            for (String newline : List.of("\n", "\r\n", "\r")) {
                String list = "\ufeff# note\n./a b \n\n; note\n./#x\n././/報告/é\n./\n../up".replace("\n", newline);
                assertThat(read(list.getBytes(charset), false)).containsExactly("a b ", "#x", "報告/é", ".", "../up");
            }
        }
        assertThat(read(new byte[0], false)).isEmpty();
    }

    @Test
    void nulSeparatedNamesMayHoldAnything() throws Exception {
        assertThat(read("a\nb\0#c\0\0./d\r\0".getBytes(UTF_8), true)).containsExactly("a\nb", "#c", "d\r");
        assertThat(read("a\0b\0c\0d\0e\0".getBytes(UTF_8), true)).hasSize(5);
    }

    @Test
    void bytesThatAreNotUtf8Survive() throws Exception {
        byte[] latin = {'c', 'a', 'f', (byte) 0xe9};
        assertThat(RawText.encode(read(latin, false).get(0))).isEqualTo(latin);
    }

    @Test
    void theWrongFormNamesItsCause() {
        for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
            assertRefused("a.txt".getBytes(charset), false, "UTF-16 without");
            assertRefused("報告\n".getBytes(charset), false, "UTF-16 without");
            assertRefused("a.txt\n".getBytes(charset), true, "UTF-16 without");
        }
        assertRefused(new byte[] {-1, -2, 'a'}, false, "damaged UTF-16");
        assertRefused(new byte[] {-1, -2, 0, (byte) 0xd8, 'a', 0}, false, "damaged UTF-16");
        assertRefused("a\0b\0".getBytes(UTF_8), false, "read it as a NUL-separated list");
        assertRefused("a\nb\n".getBytes(UTF_8), true, "read it as one name on each line");
    }

    @Test
    void limitsAreExact() throws Exception {
        assertThat(read("a\n".repeat(1_000_000).getBytes(UTF_8), false)).hasSize(1_000_000);
        assertRefused("a\n".repeat(1_000_001).getBytes(UTF_8), false, "1,000,000 names");
        assertThat(read(new byte[32 << 20], true)).isEmpty();
        assertRefused(new byte[(32 << 20) + 1], true, "32 MiB");
    }

    private static List<String> read(byte[] list, boolean nulSeparated) throws SieveException {
        return NameList.read(new ByteArrayInputStream(list), nulSeparated);
    }

    private static void assertRefused(byte[] list, boolean nulSeparated, String words) {
        SieveException failure = assertThrows(SieveException.class, () -> read(list, nulSeparated));
        assertThat(failure.kind()).isEqualTo(SieveException.Kind.USAGE);
        assertThat(failure).hasMessageContaining(words);
    }
}
