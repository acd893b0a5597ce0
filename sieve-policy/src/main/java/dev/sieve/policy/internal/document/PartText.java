package dev.sieve.policy.internal.document;

import dev.sieve.internal.text.EncodedText;
import dev.sieve.policy.internal.text.Limits;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** All the text of one XML part of an Office file, in each way that a reader might put it together. */
final class PartText {
    /** Text runs on across any other element, since an editor splits words wherever it likes. */
    private static final Set<String> ENDS_LINE = Set.of("p", "si", "c", "row", "tc", "comment");

    private static final Set<String> CELLS = Set.of("si", "c", "tc");
    private static final Map<String, String> CHARACTERS =
            Map.of("tab", " ", "br", " ", "cr", " ", "noBreakHyphen", "-");
    private static final Set<String> INSERTED = Set.of("ins", "moveTo");
    private static final Set<String> DELETED = Set.of("del", "moveFrom");
    /** A picture, a text box or a reading aid may be anchored in the middle of a word. */
    private static final Set<String> ASIDES = Set.of("drawing", "pict", "object", "rt");

    private static final Set<String> UNSHOWN = Set.of("instrText", "delInstrText", "rPh", "f");

    /** Elements and attributes that hold the editor's own numbers and names, which look like secrets to a detector. */
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "rsid.*|paraId|textId|durableId|panose1?|sig|nsid|tmpl|tplc|uid|uri|Ignorable|ContentType|Type|PartName|lsdException|latentStyles|cnfStyle|rgb|dyDescent|tint|theme");

    private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

    /** Running text. What an aside holds is moved to the end, so that the words on either side of it meet. */
    private static final class TextVersion {
        private final StringBuilder text = new StringBuilder();
        private final StringBuilder asides = new StringBuilder();
        private final Deque<Integer> starts = new ArrayDeque<>();

        void append(String more) {
            text.append(more);
        }

        void openAside() {
            starts.push(text.length());
        }

        void closeAside() {
            int start = starts.pop();
            asides.append('\n').append(text, start, text.length());
            text.setLength(start);
        }

        @Override
        public String toString() {
            return text.toString() + asides;
        }
    }

    private final TextVersion joined = new TextVersion();
    private final TextVersion revised = new TextVersion();
    private final TextVersion original = new TextVersion();
    private final List<TextVersion> running = List.of(joined, revised, original);
    private final StringBuilder apart = new StringBuilder();
    private final StringBuilder markup = new StringBuilder();
    private final StringBuilder cells = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();
    private int openCells;
    private boolean styledCell;
    private boolean formattedNumbers;

    private PartText() {}

    static PartText read(byte[] xml) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        // Given bytes, the JDK's parser prints its complaints about an encoding on standard error.
        String decoded = new EncodedText(xml).decode().toString();
        if (decoded.indexOf('\ufffd') >= 0) throw new XMLStreamException("not Unicode");
        XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(decoded));
        PartText text = new PartText();
        while (reader.hasNext()) {
            switch (reader.next()) {
                case XMLStreamConstants.START_ELEMENT -> text.start(reader);
                case XMLStreamConstants.END_ELEMENT -> text.end();
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> text.characters(reader.getText());
                case XMLStreamConstants.COMMENT ->
                    text.apart.append(reader.getText()).append('\n');
                case XMLStreamConstants.PROCESSING_INSTRUCTION ->
                    text.apart.append(reader.getPIData()).append('\n');
                case XMLStreamConstants.DTD, XMLStreamConstants.ENTITY_REFERENCE ->
                    throw new XMLStreamException("a DTD");
                default -> {}
            }
        }
        return text;
    }

    /** Returns the text joined, as revised, as it was before, and with each run and attribute on a line of its own. */
    List<String> readings() {
        return Stream.of(joined, revised, original, apart)
                .map(Object::toString)
                .distinct()
                .toList();
    }

    /** Returns what {@link #readings()} leaves out: bookkeeping, namespaces, and names in a customer's own XML. */
    CharSequence markup() {
        return markup;
    }

    /** Returns each line of each cell of a sheet or a table. */
    Stream<String> cells() {
        return cells.toString().lines();
    }

    /** Says whether a cell holds a number that its style may show as a date, a telephone number or a code. */
    boolean hasFormattedNumbers() {
        return formattedNumbers;
    }

    private void start(XMLStreamReader reader) throws XMLStreamException {
        String name = reader.getLocalName();
        if (open.size() == Limits.DEPTH) throw new XMLStreamException("too deep");
        open.push(name);
        if (CELLS.contains(name)) openCells++;
        if (ASIDES.contains(name)) running.forEach(TextVersion::openAside);
        if (!String.valueOf(reader.getNamespaceURI()).startsWith("http://schemas."))
            markup.append(name).append('\n');
        for (int i = 0; i < reader.getNamespaceCount(); i++)
            markup.append(reader.getNamespaceURI(i)).append('\n');
        boolean bookkeeping = BOOKKEEPING.matcher(name).matches();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            boolean own = bookkeeping
                    || BOOKKEEPING.matcher(reader.getAttributeLocalName(i)).matches();
            // An empty line, since four margins on four lines would pass for a wrapped card.
            (own ? markup : apart).append(reader.getAttributeValue(i)).append("\n\n");
        }
        if (name.equals("c")) {
            String style = reader.getAttributeValue(null, "s");
            String type = reader.getAttributeValue(null, "t");
            styledCell = style != null && !style.equals("0") && (type == null || type.equals("n"));
        }
        formattedNumbers |= styledCell && name.equals("v");
        if (CHARACTERS.containsKey(name)) runOn(CHARACTERS.get(name));
    }

    private void end() {
        String name = open.pop();
        if (ENDS_LINE.contains(name)) runOn("\n");
        if (CELLS.contains(name)) openCells--;
        if (ASIDES.contains(name)) running.forEach(TextVersion::closeAside);
    }

    private void characters(String stored) {
        // White space between elements is layout, and must not part a word.
        if (stored.isBlank() && !"t".equals(open.peek()) && !"delText".equals(open.peek())) return;
        String text = ESCAPE.matcher(stored)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
        apart.append(text).append("\n\n");
        // A chart keeps a copy of its cells, with their format.
        formattedNumbers |= "formatCode".equals(open.peek()) && !text.equals("General");
        runOn(text);
    }

    private void runOn(String text) {
        joined.append(text);
        if (!Collections.disjoint(UNSHOWN, open)) return;
        if (openCells > 0) cells.append(text);
        if (Collections.disjoint(DELETED, open)) revised.append(text);
        if (Collections.disjoint(INSERTED, open)) original.append(text);
    }
}
