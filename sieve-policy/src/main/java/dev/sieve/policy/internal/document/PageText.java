package dev.sieve.policy.internal.document;

import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.util.Matrix;
import org.apache.pdfbox.util.Vector;
import org.jspecify.annotations.Nullable;

/** Reads a page's text, and notices whatever on the page might say something that the text does not. */
final class PageText extends PDFTextStripper {
    /** Rounded boxes need a few curves, and one word drawn as outlines needs more. */
    private static final int MAX_CURVES = 32;
    /** Forms that draw each other twice over would otherwise never end. */
    private static final int MAX_STEPS = 2_000_000;

    private static final Set<String> CURVES = Set.of("c", "v", "y");
    private static final Set<String> WITH_PROPERTIES = Set.of("BDC", "DP");

    private final StringBuilder glyphs = new StringBuilder();
    private final StringBuilder properties = new StringBuilder();
    private final List<COSStream> drawn = new ArrayList<>();
    private final StringWriter laidOut = new StringWriter();
    private int curves;
    private int steps;
    private @Nullable String doubt;

    PageText(PDDocument pdf, int pageNumber) throws IOException {
        setSortByPosition(true);
        setSuppressDuplicateOverlappingText(false);
        setStartPage(pageNumber);
        setEndPage(pageNumber);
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

    @Override
    protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
        String name = operator.getName();
        step();
        if (CURVES.contains(name) && ++curves > MAX_CURVES) doubt = "it has drawings, which may be text";
        if (name.equals("BI")) doubt = "it has an image among its text";
        if (WITH_PROPERTIES.contains(name)) operands.forEach(operand -> Pdf.addStrings(operand, properties, 0));
        if (name.equals("Do") && !operands.isEmpty() && operands.get(0) instanceof COSName object) {
            var objects = getResources().getCOSObject().getCOSDictionary(COSName.XOBJECT);
            if (objects != null && objects.getDictionaryObject(object) instanceof COSStream stream) drawn.add(stream);
        }
        super.processOperator(operator, operands);
    }

    @Override
    protected void unsupportedOperator(Operator operator, List<COSBase> operands) {
        boolean hasText = operands.stream().anyMatch(org.apache.pdfbox.cos.COSString.class::isInstance);
        if (hasText || operator.getName().length() > 3) doubt = "it has an unknown operator";
    }

    @Override
    protected void operatorException(Operator operator, List<COSBase> operands, IOException e) throws IOException {
        throw e;
    }

    @Override
    protected void showGlyph(Matrix place, PDFont font, int code, Vector displacement) throws IOException {
        step();
        String meaning = font.toUnicode(code);
        if (meaning == null || meaning.isEmpty() || meaning.codePoints().anyMatch(PageText::isMeaningless))
            doubt = "a font does not say what its letters are";
        else glyphs.append(meaning);
        super.showGlyph(place, font, code, displacement);
    }

    private static boolean isMeaningless(int c) {
        return c == 0xfffd || Character.getType(c) == Character.PRIVATE_USE || (c < ' ' && !Character.isWhitespace(c));
    }

    private void step() throws IOException {
        if (++steps > MAX_STEPS) throw new IOException("too many steps");
    }
}
