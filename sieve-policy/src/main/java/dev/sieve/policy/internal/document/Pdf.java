package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.find.Keywords;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObjectKey;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.cos.COSString;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdfparser.PDFParser;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.jspecify.annotations.Nullable;

/**
 * Judges a PDF page by page. Only the streams that draw a page can become public. Fonts, annotations, form fields,
 * properties and earlier revisions are never judged, and so stay secret. PDFBox loads when this class does.
 */
final class Pdf {
    private static final int MAX_PAGES = 2000;

    private final Text file;
    private final Verdicts verdicts;
    private final PDDocument pdf;
    private final PageText.Steps steps = new PageText.Steps();
    private final IdentityHashMap<COSStream, Text> places = new IdentityHashMap<>();

    private Pdf(Text file, Verdicts verdicts, PDDocument pdf) {
        this.file = file;
        this.verdicts = verdicts;
        this.pdf = pdf;
    }

    static void judge(Text file, Verdicts verdicts) throws Doubt {
        PdfSetup.apply();
        PdfStreams.measure(file, verdicts);
        // A lenient parser would guess at what a damaged file meant.
        try (PDDocument pdf = new PDFParser(new RandomAccessReadBuffer(
                        ByteBuffer.wrap(file.bytes, 0, file.to).slice()))
                .parse(false)) {
            new Pdf(file, verdicts, pdf).judgePages();
        } catch (IOException | StackOverflowError e) {
            throw new Doubt("it is a damaged PDF");
        }
    }

    /** Adds the strings that an object holds directly. */
    static void addStrings(@Nullable COSBase object, StringBuilder to, int depth) {
        if (depth > Limits.DEPTH) throw new IllegalStateException("nested too deep");
        if (object instanceof COSString string) to.append(string.getString()).append('\n');
        else if (object instanceof COSArray array) array.forEach(element -> addStrings(element, to, depth + 1));
        else if (object instanceof COSDictionary entries)
            entries.getValues().forEach(value -> addStrings(value, to, depth + 1));
    }

    private void judgePages() throws IOException, Doubt {
        if (pdf.getNumberOfPages() > MAX_PAGES) throw new Doubt("it has more than " + MAX_PAGES + " pages");
        StringBuilder strings = new StringBuilder();
        for (Map.Entry<COSObjectKey, Long> entry :
                Map.copyOf(pdf.getDocument().getXrefTable()).entrySet()) {
            COSBase object = pdf.getDocument().getObjectFromPool(entry.getKey()).getObject();
            addStrings(object, strings, 0);
            if (!(object instanceof COSStream stream)) continue;
            verdicts.countUnpacked(stream.getLength());
            Text place = PdfStreams.locate(file, entry.getValue(), stream);
            if (place != null) places.put(stream, place);
            if (COSName.EMBEDDED_FILE.equals(stream.getCOSName(COSName.TYPE))) add(stream, verdicts.attachment());
        }
        verdicts.searchForWide(strings);
        int number = 0;
        String before = "";
        List<COSStream> streamsBefore = List.of();
        for (PDPage page : pdf.getPages()) {
            List<COSStream> streams = new ArrayList<>();
            page.getContentStreams().forEachRemaining(stream -> streams.add(stream.getCOSObject()));
            String text = judgePage(page, ++number, streams);
            judgeSeam(before, text, streamsBefore, streams);
            before = text;
            streamsBefore = streams;
        }
    }

    /** Judges a page, adds to {@code streams} all that it draws, and returns its text. */
    private String judgePage(PDPage source, int number, List<COSStream> streams) throws Doubt {
        Set<String> fired = new TreeSet<>();
        String text = "";
        String doubt;
        try {
            PageText page = new PageText(pdf, source, steps);
            streams.addAll(page.drawn().stream().distinct().toList());
            text = page.readings().get(0).toString();
            for (CharSequence reading : page.readings()) fired.addAll(verdicts.search(reading));
            verdicts.searchHeadings(text.lines());
            doubt = page.doubt();
            for (COSStream stream : streams) {
                if (isImage(stream)) continue;
                byte[] content = PdfStreams.content(stream, verdicts);
                if (content == null) doubt = "it cannot be unpacked in full";
                else fired.addAll(searchCode(new Text(content, 0, content.length)));
            }
        } catch (IOException e) {
            doubt = "it cannot be drawn";
        }
        if (steps.isSpent()) throw new Doubt("its pages take too many steps to draw");
        if (doubt != null) fired.addAll(verdicts.unread("page " + number, doubt));
        for (COSStream stream : streams) add(stream, fired.isEmpty() && isImage(stream) ? verdicts.image() : fired);
        return text;
    }

    /** A phrase or a number may start on one page and end on the next. */
    private void judgeSeam(String before, String after, List<COSStream> first, List<COSStream> second) {
        String end = before.substring(Math.max(0, before.length() - Keywords.MAX_CHARS));
        String start = after.substring(0, Math.min(after.length(), Keywords.MAX_CHARS));
        Set<String> fired = verdicts.search(end.stripTrailing() + " " + start.stripLeading());
        fired.removeAll(verdicts.search(end));
        fired.removeAll(verdicts.search(start));
        if (!fired.isEmpty()) Stream.concat(first.stream(), second.stream()).forEach(stream -> add(stream, fired));
    }

    /** The code that draws a page also has comments, and names for its layers and pictures. */
    private Set<String> searchCode(Text code) {
        Set<String> fired = verdicts.search(comments(code));
        String spelling = code.string(0, code.to);
        fired.addAll(verdicts.rules.content().spelt().firing(spelling));
        verdicts.searchForWide(spelling);
        return fired;
    }

    private static String comments(Text content) {
        StringBuilder comments = new StringBuilder();
        int depth = 0;
        for (int at = 0; at < content.to; at++) {
            int b = content.at(at);
            if (b == '\\' && depth > 0) at++;
            else if (b == '(') depth++;
            else if (b == ')' && depth > 0) depth--;
            else if (b == '%' && depth == 0) {
                int end = content.lineEnd(at);
                comments.append(content.string(at, end)).append('\n');
                at = end;
            }
        }
        return comments.toString();
    }

    static boolean isImage(COSStream stream) {
        return COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE));
    }

    private void add(COSStream stream, Set<String> fired) {
        Text place = places.get(stream);
        if (place != null) verdicts.add(place.from, place.to, fired);
    }
}
