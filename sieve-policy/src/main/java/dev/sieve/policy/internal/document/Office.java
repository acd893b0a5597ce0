package dev.sieve.policy.internal.document;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/** Judges a docx or an xlsx part by part. */
final class Office {
    private static final Set<String> XML_PARTS = Set.of("xml", "rels", "vml");

    /** These hold no text of their own to warn about. The thumbnail is a picture of the first page. */
    private static final Pattern WITHOUT_TEXT =
            Pattern.compile("docProps/thumbnail.*|.*/(fonts|printerSettings)/.*|.*/");

    private Office() {}

    static void judge(Text file, boolean wantsColumns, Verdicts verdicts) throws Doubt {
        List<Zip.Member> members = Zip.members(file);
        boolean workbook = has(members, "xl/");
        if (!has(members, "[Content_Types].xml") || !(workbook || has(members, "word/"))) {
            throw new Doubt("no rule understands it, since it is an archive other than docx or xlsx");
        }
        if (workbook && wantsColumns)
            throw new Doubt("rules about columns and paths do not reach into a workbook (save it as CSV)");
        // Searching is far slower than unpacking, so the limits are checked on the declared sizes first.
        long declared = 0;
        for (Zip.Member member : members) {
            if (!XML_PARTS.contains(Shape.Format.extensionOf(member.name()))
                    || member.name().contains("/embeddings/")) continue;
            Verdicts.checkPart(member.size());
            declared += member.size();
        }
        Verdicts.checkUnpacked(declared);
        for (Zip.Member member : members)
            verdicts.add(member.stored().from, member.stored().to, judge(member, verdicts));
    }

    private static boolean has(List<Zip.Member> members, String prefix) {
        return members.stream().anyMatch(member -> member.name().startsWith(prefix));
    }

    private static Set<String> judge(Zip.Member member, Verdicts verdicts) throws Doubt {
        String name = member.name();
        if (name.contains("/media/")) return verdicts.image();
        if (name.contains("/embeddings/")) return verdicts.attachment();
        if (WITHOUT_TEXT.matcher(name).matches()) return Set.of(Verdicts.OTHER);
        if (!XML_PARTS.contains(Shape.Format.extensionOf(name))) return verdicts.unread(name, "it is not XML");
        byte[] content = member.unpack(verdicts);
        if (content == null) return verdicts.unread(name, "it cannot be unpacked");
        PartText text;
        try {
            text = PartText.read(content);
        } catch (XMLStreamException e) {
            return verdicts.unread(
                    name, "its XML is malformed, has a DTD or is nested more than " + Limits.DEPTH + " deep");
        }
        Set<String> fired = new TreeSet<>();
        for (String reading : text.readings()) fired.addAll(verdicts.search(reading));
        // In a customer's own XML, a name such as uid is no sign of bookkeeping.
        ContentRules rules = verdicts.rules.content();
        fired.addAll((name.startsWith("customXml/") ? rules : rules.spelt()).firing(text.markup()));
        verdicts.searchForWide(text.markup());
        verdicts.searchHeadings(text.cells());
        if (text.hasFormattedNumbers() && rules.readsNumbers()) fired.add("document:formatted-number");
        return fired;
    }
}
