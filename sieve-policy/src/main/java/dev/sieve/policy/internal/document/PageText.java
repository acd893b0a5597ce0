package dev.sieve.policy.internal.document;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageTree;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.util.Matrix;
import org.apache.pdfbox.util.Vector;
import org.jspecify.annotations.Nullable;

/** Reads a page's text, and notices whatever on the page might say something that the text does not. */
final class PageText extends PDFTextStripper {
    /** Rounded boxes need a few curves, and one word drawn as outlines needs more. */
    private static final int MAX_CURVES = 32;
    /** A table's rules need some, and a QR code or letters drawn in strokes need more. */
    private static final int MAX_STROKES = 128;
    /** PDFBox passes over forms that lie deeper than 50. */
    private static final int MAX_FORM_DEPTH = 32;
    /** PDFBox keeps a large object for each. */
    private static final int MAX_GLYPHS = 100_000;

    private static final int FORM_BYTES_PER_STEP = 64;

    private static final Set<String> CURVES = Set.of("c", "v", "y");
    private static final Set<String> STROKES = Set.of("l", "re");
    private static final Set<String> SHOWING = Set.of("Tj", "TJ", "'", "\"");
    private static final Set<String> WITH_PROPERTIES = Set.of("BDC", "DP");

    /** The work left for all of a document's pages. Forms that draw each other twice over would otherwise never end. */
    static final class Steps {
        private long left = 20_000_000;

        void take(long count) throws IOException {
            left -= count;
            if (isSpent()) throw new IOException("too many steps");
        }

        boolean isSpent() {
            return left < 0;
        }
    }

    private final StringBuilder glyphs = new StringBuilder();
    private final StringBuilder properties = new StringBuilder();
    private final List<COSStream> drawn = new ArrayList<>();
    private final StringWriter laidOut = new StringWriter();
    private final PDPage page;
    private final Steps steps;
    private int curves;
    private int strokes;
    private int shown;
    private @Nullable String doubt;

    PageText(PDDocument pdf, PDPage page, Steps steps) throws IOException {
        this.page = page;
        this.steps = steps;
        setSortByPosition(true);
        setSuppressDuplicateOverlappingText(false);
        writeText(pdf, laidOut);
    }

    /** Returns the text as it is laid out, as it is stored, and as its properties spell it. */
    List<CharSequence> readings() {
        return List.of(laidOut.toString(), glyphs, properties);
    }

    /** Returns the images and forms that the page draws. */
    List<COSStream> drawn() {
        return drawn;
    }

    @Nullable
    String doubt() {
        return doubt;
    }

    /** Told a page's number, PDFBox would walk through all the pages for each one. */
    @Override
    protected void processPages(PDPageTree all) throws IOException {
        super.processPages(new PDPageTree() {
            @Override
            public Iterator<PDPage> iterator() {
                return List.of(page).iterator();
            }
        });
    }

    @Override
    protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
        String name = operator.getName();
        steps.take(1 + operands.size());
        if (CURVES.contains(name) ? ++curves > MAX_CURVES : STROKES.contains(name) && ++strokes > MAX_STROKES)
            doubt = "it has drawings, which may be text";
        if (name.equals("BI")) doubt = "it has an image among its text";
        if (WITH_PROPERTIES.contains(name)) operands.forEach(operand -> Pdf.addStrings(operand, properties, 0));
        else if (hidesText(name, operands)) doubt = "it holds text that is never drawn";
        if (name.equals("Do") && !operands.isEmpty() && operands.get(0) instanceof COSName object) {
            var objects = getResources().getCOSObject().getCOSDictionary(COSName.XOBJECT);
            if (objects != null && objects.getDictionaryObject(object) instanceof COSStream stream) draw(stream);
        }
        try {
            super.processOperator(operator, operands);
        } catch (RuntimeException e) {
            // PDFBox trips over some operators that are out of place, such as ' outside a text object.
            throw new IOException(e);
        }
    }

    @Override
    protected void unsupportedOperator(Operator operator, List<COSBase> operands) {
        if (operator.getName().length() > 3) doubt = "it has an unknown operator";
    }

    @Override
    protected void operatorException(Operator operator, List<COSBase> operands, IOException e) throws IOException {
        throw e;
    }

    @Override
    protected void showGlyph(Matrix place, PDFont font, int code, Vector displacement) throws IOException {
        steps.take(1);
        if (++shown > MAX_GLYPHS) throw new IOException("too many glyphs");
        String meaning = font.toUnicode(code);
        if (meaning == null || meaning.isEmpty() || meaning.codePoints().anyMatch(PageText::isMeaningless))
            doubt = "a font has no mapping to Unicode";
        else glyphs.append(meaning);
        super.showGlyph(place, font, code, displacement);
    }

    private static boolean isMeaningless(int c) {
        return c == 0xfffd || Character.getType(c) == Character.PRIVATE_USE || (c < ' ' && !Character.isWhitespace(c));
    }

    /** PDFBox passes over text outside a text object, and over operands that an operator does not need. */
    private boolean hidesText(String operator, List<COSBase> operands) {
        int needed = operator.equals("\"") ? 3 : 1;
        if (SHOWING.contains(operator) && getTextMatrix() != null && operands.size() == needed) {
            return operator.equals("TJ") != (operands.get(needed - 1) instanceof COSArray);
        }
        StringBuilder strings = new StringBuilder();
        operands.forEach(operand -> Pdf.addStrings(operand, strings, 0));
        return !strings.isEmpty();
    }

    private void draw(COSStream stream) throws IOException {
        drawn.add(stream);
        if (Pdf.isImage(stream)) return;
        if (getLevel() >= MAX_FORM_DEPTH) throw new IOException("forms nested too deep");
        if (!COSName.FORM.equals(stream.getCOSName(COSName.SUBTYPE))) doubt = "it draws an object of an unknown kind";
        try (InputStream content = stream.createInputStream()) {
            steps.take(content.transferTo(OutputStream.nullOutputStream()) / FORM_BYTES_PER_STEP);
        }
    }
}
