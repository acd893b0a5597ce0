package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An input is a whole zip or else one part, since a checksum would keep changes from the part's reader. */
class OfficeFuzzTest extends MarkingFuzzTest {
    private static final String BODY =
            "<d a='1'><p><t>Blue</t><del><delText>jay</delText></del><t> Bluefinch </t></p></d>";
    private static final String SHEET = "<s><c s='3'><v>41918</v></c><si><t>a_x0066_&#102;</t></si><!-- a --></s>";

    private final Policy policy = Marks.policy("{keywords: Bluefinch, detect: pii}");

    @Override
    protected List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>(latin1(BODY, SHEET));
        seeds.add(DocumentTest.office("word/document.xml", BODY, "word/media/a.png", "picture"));
        seeds.add(DocumentTest.office("xl/sheet1.xml", SHEET));
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        String part = new String(input, UTF_8);
        if (part.startsWith("PK"))
            return !marks(policy, "a.docx", input).clear().isEmpty();
        Marks marks = Marks.of(policy, "a.docx", DocumentTest.office("word/document.xml", part));
        if (part.contains("> Bluefinch <")) assertThat(marks.clear()).isEqualTo(DocumentTest.stored("<Types/>"));
        return true;
    }
}
