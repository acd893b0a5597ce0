package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.internal.document.PdfSetup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.junit.jupiter.api.io.TempDir;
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
                "<p><t>Blue</t><drawing><posOffset>5</posOffset><p><t>box</t></p></drawing><t>finch</t></p>",
                "<p><pict><p><t>Blue</t><t>finch</t></p></pict></p>",
                "<numCache><formatCode>m/d/yyyy</formatCode><v>41918</v></numCache>",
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<tr><tc><p>Password</p></tc><tc><p>hunter</p></tc></tr>",
                "<tbl><tr><tc><p><t>API k</t><t>ey</t></p></tc></tr><tr><tc><p>hunter</p></tc></tr></tbl>",
                "<row><c r='A1'><is><t>user</t></is></c><c r='B1'><is><t>password</t></is></c></row>",
                "<sst><si><t>user</t></si><si><t>PIN</t></si></sst>"
            })
    void aCellThatHeadsPasswordsTakesTheWholeDocument(String xml) throws IOException {
        byte[] file = office("xl/a.xml", xml, "xl/b.xml", "<c><v>4711</v></c>");
        assertThat(Marks.of("detect: secrets", "", file).clear()).isEmpty();
        assertThat(Marks.of("detect: email", "", file).clear()).contains(stored(xml));
    }

    @Test
    void aLineThatHeadsPasswordsTakesTheWholePdf() {
        byte[] file = pdf("", text("user password role team"), text("ann tulip dev blue"));
        assertThat(Marks.of("detect: password", "", file).clear()).isEmpty();
    }

    @Test
    void marginsAreNoCard() throws IOException {
        String margins = "<pgMar a='1440' b='1440' c='1440' d='1440'/>";
        byte[] file = office(BODY, margins);
        assertThat(Marks.of("detect: all", "", file).clear()).isEqualTo(stored("<Types/>") + stored(margins));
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
        Marks.of(POLICY, "", office("a.xml", HARMLESS)).assertAllSecret("other than docx or xlsx");
        Marks.of("{csv: {public: a}, detect: pii}", "", office("xl/a.xml", HARMLESS))
                .assertAllSecret("workbook");
        Marks.of("csv: {public: a}", "", file).assertAllSecret("no rule understands it");
        Marks.of(POLICY, "", office(BODY, " ".repeat(17 << 20))).assertAllSecret("a part of it unpacks to more than");
        Marks.of(POLICY, "", Arrays.copyOf(file, 33 << 20)).assertAllSecret("more than 32 MiB");
    }

    @Test
    void theDeclaredSizesAreCheckedBeforeAnyPartIsRead() throws IOException {
        List<String> parts = new ArrayList<>(List.of(BODY, "<malformed"));
        for (int i = 0; i < 300; i++) parts.addAll(List.of("word/" + i + ".xml", "<a/>"));
        byte[] file = office(parts.toArray(String[]::new));
        ByteBuffer zip = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at < file.length - 28; at++) {
            if (zip.getInt(at) == 0x02014b50) zip.putInt(at + 24, 1 << 20);
        }
        Marks marks = Marks.of(POLICY, "", file);
        marks.assertAllSecret("it unpacks to more than 256 MiB");
        assertThat(marks.notes()).hasSize(1);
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
                "' 0 0 m",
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
    void aPageOfManyStrokesMayBeABarcode() {
        Marks marks = Marks.of(POLICY, "", pdf("", text("Hello"), "1 1 1 1 re f ".repeat(200)));
        assertThat(marks.clear()).isEqualTo(text("Hello"));
        marks.assertWarns("page 2: it has drawings");
    }

    @Test
    void formsThatDrawEachOtherTwiceOverComeToAnEnd() {
        // The last costs many steps and little time, since an object of this kind is measured but never parsed.
        Marks.of(POLICY, "", nestedForms(30, "/X Do /X Do", "PS", "n".repeat(1 << 20)))
                .assertAllSecret("too many steps");
    }

    @Test
    void formsTooDeepToBeReadAreSecret() {
        assertThat(Marks.of(POLICY, "", nestedForms(3, "/X Do", "Form", text("Hello")))
                        .clear())
                .contains("Hello");
        Marks.of(POLICY, "", nestedForms(60, "/X Do", "Form", text("Hello"))).assertAllSecret("it cannot be drawn");
    }

    @Test
    void aDocumentThatExhaustsTheHeapIsSecret(@TempDir Path folder) throws Exception {
        // A few bytes of each of these operands become an object, and all are held until their operator comes.
        Path file = Files.write(folder.resolve("a.pdf"), pdf("", "n n " + "[]".repeat(1_500_000) + " n"));
        Process java = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        InSmallHeap.class.getName(),
                        file.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        assertThat(java.waitFor()).as(output).isZero();
    }

    static final class InSmallHeap {
        public static void main(String[] arguments) throws IOException {
            PdfSetup.ownProcess();
            Marks.of(POLICY, "", Files.readAllBytes(Path.of(arguments[0])))
                    .assertAllSecret("too complex to read in this heap");
        }
    }

    @Test
    void aDocumentOnAStreamIsMarkedTheSame() throws IOException {
        byte[] file = office(BODY, HARMLESS, "word/a.xml", "<t>Bluefinch</t>");
        assertThat(Marks.ofStream(POLICY, file).clear()).isEqualTo(stored("<Types/>") + stored(HARMLESS));
    }

    static byte[] office(String... namesAndContents) throws IOException {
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
    static String stored(String content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater raw = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (OutputStream out = new DeflaterOutputStream(packed, raw)) {
            out.write(content.getBytes(UTF_8));
        }
        raw.end();
        return packed.toString(UTF_8);
    }

    static String text(String words) {
        return "BT /F 12 Tf 9 9 Td (" + words + ") Tj ET";
    }

    static byte[] pdf(String inCatalog, String... pages) {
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
        return pdf(objects);
    }

    /** The page and each form but the last draw the next form, as X, with this code. */
    private static byte[] nestedForms(int depth, String code, String lastKind, String lastCode) {
        List<String> objects = new ArrayList<>(List.of(
                "<</Type/Catalog/Pages 2 0 R>>",
                "<</Type/Pages/Count 1/Kids[3 0 R]>>",
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>"));
        for (int level = 0; level <= depth; level++) {
            String content = level < depth ? code : lastCode;
            objects.add("<</Subtype/" + (level < depth ? "Form" : lastKind) + "/BBox[0 0 9 9]/Resources<</XObject<</X "
                    + (objects.size() + 2) + " 0 R>>>>/Length " + content.length() + ">>\nstream\n" + content
                    + "\nendstream");
        }
        return pdf(objects);
    }

    private static byte[] pdf(List<String> objects) {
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
