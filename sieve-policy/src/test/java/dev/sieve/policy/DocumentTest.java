package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.internal.document.PdfSetup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentTest {
    private static final String POLICY = "{keywords: Bluefinch, detect: pii}";
    private static final String BODY = "word/document.xml";
    private static final String HARMLESS = "<d><p rsidR='00123456'><t>Nothing here</t></p></d>";

    @BeforeAll
    static void leaveTheMachinesFontsAlone() {
        PdfSetup.ownProcess();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<p><r><t>Blue</t></r>\n<r><t>finch</t></r></p>",
                "<p><del><delText>Bluefinch</delText></del></p>",
                "<p><t>Blue</t><del><delText>jay</delText></del><ins><t>finch</t></ins></p>",
                "<p><t>Blue</t><ins><t>jay</t></ins><del><delText>finch</delText></del></p>",
                "<p><t>999</t><noBreakHyphen/><t>17-5017</t></p>",
                "<comment author='ann@example.org'/>",
                "<p><!-- Bluefinch --></p>",
                "<creator>Blue&#102;inch</creator>",
                "<si><t>Blue_x0066_inch</t></si>",
                "<c s='3'><v>41918</v></c>",
                "<binData>UGF0aWVudCBpcyBtYXJyaWVkLiBQYXRpZW50IGhhcyBuZXZlciBzbW9rZWQu</binData>",
                "<p><t>unclosed</p>",
                "<!DOCTYPE p [<!ENTITY x SYSTEM 'no-such-file'>]><p>&x;</p>"
            })
    void aPartIsSecretIfARuleFiresAnywhereInIt(String xml) throws IOException {
        Marks marks = Marks.of(POLICY, "a.docx", office(BODY, HARMLESS, "word/header1.xml", xml));
        assertThat(marks.clear()).isEqualTo(stored("<Types/>") + stored(HARMLESS));
    }

    @Test
    void whatIsNotUnderstoodIsSecretUnlessThePolicySaysOtherwise() throws IOException {
        byte[] file = office(
                "word/media/a.png",
                "picture",
                "word/embeddings/a.bin",
                "attached",
                "docProps/thumbnail.jpeg",
                "page one");
        assertThat(Marks.of(POLICY, "", file).clear()).isEqualTo(stored("<Types/>"));
        assertThat(Marks.of("{detect: pii, documents: {images: public, attachments: public}}", "", file)
                        .clear())
                .isEqualTo(stored("<Types/>") + stored("picture") + stored("attached"));
    }

    @Test
    void aCustomersOwnXmlHasNoBookkeeping() throws IOException {
        byte[] file = office(BODY, HARMLESS, "customXml/item1.xml", "<patient uid='999-17-5017'/>");
        assertThat(Marks.of(POLICY, "", file).clear()).isEqualTo(stored("<Types/>") + stored(HARMLESS));
    }

    @Test
    void aWideScopeTakesTheWholeDocument() throws IOException {
        String policy = "keywords: {words: Bluefinch, scope: line}";
        assertThat(Marks.of(policy, "", office(BODY, HARMLESS, "word/a.xml", "<t>Bluefinch</t>"))
                        .clear())
                .isEmpty();
        Marks.of(policy, "", office(BODY, HARMLESS, "word/a.xml", "<t>"))
                .assertAllSecret("word/a.xml: its XML is malformed");
        Marks.of(policy, "", office(BODY, HARMLESS, "word/chunk.mht", "Bluefinch"))
                .assertAllSecret("word/chunk.mht: it is not XML");
        assertThat(Marks.of(policy, "", pdf("/Title (Bluefinch)", text("Hello")))
                        .clear())
                .isEmpty();
    }

    @Test
    void anArchiveThatCannotBeJudgedIsSecret() throws IOException {
        byte[] file = office(BODY, HARMLESS);
        Marks.of(POLICY, "", Arrays.copyOf(file, file.length - 30)).assertAllSecret("damaged");
        Marks.of(POLICY, "", office("a.xml", HARMLESS)).assertAllSecret("no docx or xlsx");
        Marks.of("{csv: {public: a}, detect: pii}", "", office("xl/a.xml", HARMLESS))
                .assertAllSecret("workbook");
        Marks.of("csv: {public: a}", "", file).assertAllSecret("no rule understands it");
        Marks.of(POLICY, "", office(BODY, " ".repeat(17 << 20))).assertAllSecret("a part of it unpacks to more than");
        Marks.of(POLICY, "", Arrays.copyOf(file, 33 << 20)).assertAllSecret("more than 32 MiB");
    }

    @Test
    void aPdfIsJudgedPageByPage() {
        String split = "BT /F 12 Tf 9 9 Td [(Blue) -20 <66696e6368>] TJ ET";
        assertThat(Marks.of(POLICY, "", pdf("", text("Hello"), split, text("a@b.org"), text("Bye")))
                        .clear())
                .isEqualTo(text("Hello") + text("Bye"));
        assertThat(Marks.of(POLICY, "", pdf("", text("see Blue-"), text("finch now"), text("Bye")))
                        .clear())
                .isEqualTo(text("Bye"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "% Bluefinch\n",
                "/Span <</ActualText (Bluefinch)>> BDC EMC",
                "BT /F 12 Tf 3 Tr -900 9 Td (Bluefinch) Tj ET",
                "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI",
                "(Ilse) Hidden",
                "(Ilse) Tj",
                "(Ilse) q Q",
                "BT /F 12 Tf (a) (Ilse) Tj ET",
                "BT /F 12 Tf (Ilse) TJ ET",
                "/Bluefinch BMC EMC",
                "BT /F 12 Tf <0102> Tj ET"
            })
    void aPageThatMaySayMoreThanItShowsIsSecret(String content) {
        assertThat(Marks.of(POLICY, "", pdf("", text("Hello"), content)).clear())
                .isEqualTo(text("Hello"));
    }

    @Test
    void aPdfThatCannotBeJudgedIsSecret() throws IOException {
        byte[] sound = pdf("", text("Hello"));
        Marks.of(POLICY, "", Arrays.copyOf(sound, sound.length - 40)).assertAllSecret("damaged PDF");
        Marks.of(POLICY, "", pdf("/Encrypt 1", text("Hello"))).assertAllSecret("/Encrypt");
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(new DeflaterOutputStream(bomb))) {
            out.write(new byte[17 << 20]);
        }
        Marks.of(POLICY, "", pdf("", bomb.toString(ISO_8859_1))).assertAllSecret("a part of it unpacks to more than");
    }

    @Test
    void thereIsALimitToWhatIsDrawn() throws IOException {
        Marks marks = Marks.of(POLICY, "", pdf("", text("Hello"), text("a".repeat(100_001))));
        assertThat(marks.clear()).isEqualTo(text("Hello"));
        marks.assertWarns("page 2: it cannot be drawn");
    }

    @Test
    void aDocumentOnAStreamIsMarkedTheSame() throws IOException {
        byte[] file = office(BODY, HARMLESS, "word/a.xml", "<t>Bluefinch</t>");
        assertThat(Marks.ofStream(POLICY, file).clear()).isEqualTo(stored("<Types/>") + stored(HARMLESS));
    }

    private static byte[] office(String... namesAndContents) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        List<String> all = Stream.concat(Stream.of("[Content_Types].xml", "<Types/>"), Stream.of(namesAndContents))
                .toList();
        try (ZipOutputStream zip = new ZipOutputStream(file)) {
            for (int i = 0; i < all.size(); i += 2) {
                zip.putNextEntry(new ZipEntry(all.get(i)));
                zip.write(all.get(i + 1).getBytes(UTF_8));
            }
        }
        return file.toByteArray();
    }

    /** Returns a part's bytes in the zip, as {@link Marks#clear()} shows them. */
    private static String stored(String content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater raw = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (OutputStream out = new DeflaterOutputStream(packed, raw)) {
            out.write(content.getBytes(UTF_8));
        }
        raw.end();
        return packed.toString(UTF_8);
    }

    private static String text(String words) {
        return "BT /F 12 Tf 9 9 Td (" + words + ") Tj ET";
    }

    private static byte[] pdf(String inCatalog, String... pages) {
        String kids = IntStream.range(0, pages.length)
                .mapToObj(page -> (3 + 2 * page) + " 0 R")
                .collect(Collectors.joining(" "));
        List<String> objects = new ArrayList<>(List.of(
                "<</Type/Catalog/Pages 2 0 R" + inCatalog + ">>",
                "<</Type/Pages/Count " + pages.length + "/Kids[" + kids + "]>>"));
        for (String page : pages) {
            objects.add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents " + (objects.size() + 2)
                    + " 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>");
            objects.add("<</Length " + page.length() + ">>\nstream\n" + page + "\nendstream");
        }
        StringBuilder file = new StringBuilder("%PDF-1.4\n");
        StringBuilder index = new StringBuilder("xref\n0 " + (objects.size() + 1) + "\n0000000000 65535 f \n");
        for (int i = 0; i < objects.size(); i++) {
            index.append(String.format(Locale.ROOT, "%010d 00000 n \n", file.length()));
            file.append(i + 1).append(" 0 obj\n").append(objects.get(i)).append("\nendobj\n");
        }
        String trailer =
                "trailer\n<</Root 1 0 R/Size " + (objects.size() + 1) + ">>\nstartxref\n" + file.length() + "\n%%EOF\n";
        return file.append(index).append(trailer).toString().getBytes(ISO_8859_1);
    }
}
