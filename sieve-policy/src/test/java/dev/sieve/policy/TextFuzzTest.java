package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.text.EncodedText;
import java.util.List;

/** No text around it hides a keyword from the rules about content. */
class TextFuzzTest extends MarkingFuzzTest {
    private static final String KEYWORD = " Bluefinch ";

    private final List<Policy> policies = List.of(
            Marks.policy("{detect: all, keywords: Bluefinch, patterns: ['MRN-\\d+']}"),
            Marks.policy("{prose: true, keywords: {words: Bluefinch, scope: sentence}}"));

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "Call +1 (555) 010-9999 on 3 May 2020 about" + KEYWORD + "now. The end.",
                "a%40b.org \\u0061&#64;b.org \033[1m4111 1111 1111 1111 DE89 3704 0044 0532 0130 00 ::1 10.0.0.1",
                "password: \"a\nb\"\nhttps://u:p@h/ eyJhbGciOiJub25lIn0.eyJhIjoxfQ. <b>MRN-1</b>",
                "-----BEGIN PRIVATE KEY-----\nAAAA\n",
                "\377\376a\0@\0b\0.\0c\0h\0");
    }

    @Override
    protected boolean check(byte[] input) {
        boolean anyClear = false;
        for (Policy policy : policies) {
            Marks marks = marks(policy, "a.txt", input);
            if (new EncodedText(input).charset().equals(UTF_8))
                assertThat(marks.clear()).doesNotContain(KEYWORD);
            anyClear |= !marks.clear().isEmpty();
        }
        return anyClear;
    }
}
