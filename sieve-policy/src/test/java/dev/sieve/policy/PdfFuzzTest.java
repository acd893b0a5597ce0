package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.internal.document.PdfSetup;
import java.util.ArrayList;
import java.util.List;

/** An input is a whole PDF or else the code of one page. A keyword that is spelt out in either is never clear. */
class PdfFuzzTest extends MarkingFuzzTest {
    private static final String KEYWORD = " Bluefinch ";
    private static final String PAGE =
            "q 1 0 0 1 5 5 cm /S <</A (b)>> BDC BT /F 12 Tf [(a) -20 <6669>] TJ ET EMC Q % c\n";

    private final Policy policy = Marks.policy("{keywords: Bluefinch, detect: pii}");

    PdfFuzzTest() {
        PdfSetup.ownProcess();
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(latin1(PAGE, DocumentTest.text(KEYWORD), "0 0 m 1 1 2 2 3 3 c f"));
        seeds.add(DocumentTest.pdf("/Title (a)", PAGE, DocumentTest.text(KEYWORD)));
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) {
        String text = new String(input, ISO_8859_1);
        Marks marks = Marks.of(policy, "a.pdf", text.startsWith("%PDF-") ? input : DocumentTest.pdf("", text));
        assertThat(marks.clear()).doesNotContain(KEYWORD);
        return !marks.clear().isEmpty();
    }
}
