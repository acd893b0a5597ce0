package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.jspecify.annotations.Nullable;

/** What must be known of a PDF's streams that PDFBox does not say: where they lie, and how large they unpack. */
final class PdfStreams {
    private static final String KEYWORD = "stream";
    private static final List<String> REFUSED = List.of("/Encrypt", "/LZW", "/RunLength");
    private static final int MAX_NESTING = 3;
    /** Writers often count the line end before {@code endstream} as part of the stream. */
    private static final int SLACK_BYTES = 2;

    private PdfStreams() {}

    /** PDFBox unpacks into memory without a limit, so everything that it might unpack is measured first. */
    static void measure(Text file, Verdicts budget) throws Doubt {
        for (int at = file.find(0, '/'); at < file.to; at = file.find(at + 1, '/')) {
            for (String name : REFUSED) {
                if (file.at(at + 1) == name.charAt(1)
                        && file.string(at, at + name.length()).equals(name)) {
                    throw new Doubt("it is a PDF that uses " + name + ", which is not unpacked");
                }
            }
        }
        for (int at = nextStart(file, 0); at < file.to; at = nextStart(file, at)) {
            Text rest = file.part(at, file.to);
            byte[] content = leniently(rest, budget);
            if (content == null) content = fromAscii85(rest, budget);
            for (int depth = 0; content != null; depth++) {
                if (depth == MAX_NESTING)
                    throw new Doubt("a stream in it is packed more than " + MAX_NESTING + " times");
                content = leniently(new Text(content, 0, content.length), budget);
            }
        }
    }

    /** PDFBox passes over the two bytes of zlib's header unread. */
    private static byte @Nullable [] leniently(Text packed, Verdicts budget) throws Doubt {
        if (packed.to - packed.from <= 2) return null;
        return Deflate.unpack(packed.part(packed.from + 2, packed.to), false, Integer.MAX_VALUE, budget);
    }

    /** Returns the stored bytes of the stream whose object starts at an offset, or null if they are not there. */
    static @Nullable Text locate(Text file, long objectOffset, COSStream stream) throws IOException {
        if (objectOffset <= 0 || objectOffset >= file.to) return null;
        int from = nextStart(file, (int) objectOffset);
        byte[] stored = stored(stream);
        boolean there = stored.length <= file.to - from
                && Arrays.equals(stored, 0, stored.length, file.bytes, from, from + stored.length);
        return there ? file.part(from, from + stored.length) : null;
    }

    /** Returns a stream's content, or null unless every stored byte went into it. */
    static byte @Nullable [] content(COSStream stream, Verdicts budget) throws IOException, Doubt {
        COSBase filters = stream.getFilters();
        if (stream.containsKey(COSName.DECODE_PARMS)) return null;
        byte[] bytes = stored(stream);
        List<COSBase> chain = new ArrayList<>();
        if (filters instanceof COSArray several) several.forEach(chain::add);
        else if (filters != null) chain.add(filters);
        for (COSBase filter : chain) {
            Text packed = new Text(bytes, 0, bytes.length);
            if (COSName.FLATE_DECODE.equals(filter)) bytes = Deflate.unpack(packed, true, SLACK_BYTES, budget);
            else if (COSName.ASCII85_DECODE.equals(filter)
                    && packed.skip(packed.find(0, "~>") + 2, Ascii.SPACE) == packed.to) {
                bytes = fromAscii85(packed, budget);
            } else return null;
            if (bytes == null) return null;
        }
        return bytes;
    }

    private static byte[] stored(COSStream stream) throws IOException {
        try (InputStream in = stream.createRawInputStream()) {
            return in.readAllBytes();
        }
    }

    private static int nextStart(Text file, int from) {
        for (int at = file.find(from, 's'); at < file.to; at = file.find(at + 1, 's')) {
            if (!file.has(at, KEYWORD) || file.has(at - 3, "end")) continue;
            int end = file.skip(at + KEYWORD.length(), Ascii.BLANK, Limits.KIB);
            return file.is(end, Ascii.NEWLINE) ? file.afterNewline(end) : end;
        }
        return file.to;
    }

    private static byte @Nullable [] fromAscii85(Text text, Verdicts budget) throws Doubt {
        int end = text.from;
        while ((text.is(end, Ascii.SPACE) || (text.at(end) >= '!' && text.at(end) <= 'z'))
                && !text.has(end, "endstream")) end++;
        budget.countUnpacked(end - text.from);
        if (!text.has(end, "~>")) return null;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            FilterFactory.INSTANCE
                    .getFilter(COSName.ASCII85_DECODE)
                    .decode(
                            new ByteArrayInputStream(text.bytes, text.from, end + 2 - text.from),
                            out,
                            new COSDictionary(),
                            0);
        } catch (IOException notAscii85) {
            return null;
        }
        return out.toByteArray();
    }
}
