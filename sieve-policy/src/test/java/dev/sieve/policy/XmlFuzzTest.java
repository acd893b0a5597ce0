package dev.sieve.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Of the tildes in a document, none is clear that the JDK's parser finds inside a secret element. */
class XmlFuzzTest extends MarkingFuzzTest {
    private final XMLInputFactory jdk = XMLInputFactory.newDefaultFactory();
    private final Policy listingSecrets = Marks.policy("xml: {secret: [name, '@ssn']}");
    private final Policy listingPublic = Marks.policy("{xml: {public: [a/qty, 'a//b/@c']}, detect: email}");

    XmlFuzzTest() {
        jdk.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    }

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "<?xml version='1.0'?><a ssn='~'><name>~<i x=\"~\">~</i><![CDATA[</name>~]]></name>~<qty>1</qty></a>",
                "<!DOCTYPE a><a xmlns:n='u'><!-- ~ --><n:name>&lt;~</n:name><b c='a&#64;b.org'/><?p ~?></a>");
    }

    @Override
    protected boolean check(byte[] input) {
        marks(listingPublic, "a.xml", input);
        Marks marks = marks(listingSecrets, "a.xml", input);
        // A reference can spell a tilde, and the JDK has faults of its own in a DTD.
        if (marks.delivered().contains("&#") || marks.delivered().contains("<!DOCTYPE")) return false;
        try {
            long mayBeClear = tildes(marks.delivered()) - secretTildes(marks.delivered());
            assertThat(tildes(marks.clear())).isLessThanOrEqualTo(mayBeClear);
            return true;
        } catch (XMLStreamException malformed) {
            return false;
        }
    }

    private long secretTildes(String document) throws XMLStreamException {
        long count = 0;
        int depth = 0;
        for (XMLStreamReader xml = jdk.createXMLStreamReader(new StringReader(document)); xml.hasNext(); xml.next()) {
            if (xml.isStartElement() && (depth > 0 || xml.getLocalName().equals("name"))) depth++;
            if (xml.isEndElement() && depth > 0) depth--;
            if (xml.isCharacters() && depth > 0) count += tildes(xml.getText());
            for (int i = 0; xml.isStartElement() && i < xml.getAttributeCount(); i++) {
                if (depth > 0 || xml.getAttributeLocalName(i).equals("ssn")) count += tildes(xml.getAttributeValue(i));
            }
        }
        return count;
    }

    private static long tildes(String text) {
        return text.chars().filter(c -> c == '~').count();
    }
}
