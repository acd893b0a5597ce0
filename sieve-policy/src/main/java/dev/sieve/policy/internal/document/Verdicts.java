package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.Detector;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what was found in the parts of one document. */
final class Verdicts {
    static final String IMAGE = "document:image";
    static final String ATTACHMENT = "document:attachment";
    static final String OTHER = "document:other";

    private static final String FRAME = "document:structure";
    private static final ContentRules ENCODED = ContentRules.of(Set.of(Detector.ENCODED));

    /** No rules means public. */
    private record Part(int from, int to, Set<String> rules) {}

    final DocumentRules rules;

    private final @Nullable NestedData nested;
    private final MarkSet marks;
    private final ContentRules wide;
    private final List<Part> parts = new ArrayList<>();
    private final Set<String> everywhere = new TreeSet<>();
    private long unpackedBytes;

    Verdicts(DocumentRules rules, @Nullable NestedData nested, MarkSet marks) {
        this.nested = nested;
        this.rules = rules;
        this.marks = marks;
        wide = rules.content().wideKeywords();
    }

    /** Returns the rules that fire in some of the document's text. Encoded content counts as an attachment. */
    Set<String> search(CharSequence text) {
        Set<String> fired = rules.content().firing(text);
        if (!fired.isEmpty()) searchForWide(text);
        if (!rules.attachmentsPublic() && !ENCODED.firing(text).isEmpty()) fired.add(ATTACHMENT);
        return fired;
    }

    /** A line or a page has pieces in many parts, so a keyword that takes more than its word takes the document. */
    void searchForWide(CharSequence text) {
        everywhere.addAll(wide.firing(text));
    }

    /** A column's heading and its values may lie in different parts, so one that names secrets takes the document. */
    void searchHeadings(Stream<String> cells) {
        cells.forEach(cell -> {
            if (rules.content().hidesColumn(cell)) everywhere.add(Detector.PASSWORD.rule());
            if (nested == null || !nested.isSecretName(cell.strip())) return;
            everywhere.add(MarkSet.DOUBT);
            marks.warn("column", () -> "a table in it may have a secret column; all of it goes over TLS");
        });
    }

    /** Notes that a part could not be read, and returns the rule that this makes it secret by. */
    Set<String> unread(String part, String cause) {
        String outcome =
                wide.isEmpty() ? "such parts go over TLS" : "a keyword may be hidden there, so all of it goes over TLS";
        marks.warn("unread", () -> part + ": " + cause + "; " + outcome);
        if (!wide.isEmpty()) everywhere.add(MarkSet.DOUBT);
        return Set.of(MarkSet.DOUBT);
    }

    Set<String> image() {
        return rules.imagesPublic() ? Set.of() : Set.of(IMAGE);
    }

    Set<String> attachment() {
        return rules.attachmentsPublic() ? Set.of() : Set.of(ATTACHMENT);
    }

    void countUnpacked(long bytes) throws Doubt {
        unpackedBytes += bytes;
        checkUnpacked(unpackedBytes);
    }

    static void checkUnpacked(long bytes) throws Doubt {
        if (bytes > Limits.UNPACKED_BYTES)
            throw new Doubt("it unpacks to more than " + Limits.inWords(Limits.UNPACKED_BYTES));
    }

    static void checkPart(long bytes) throws Doubt {
        if (bytes > Limits.PART_BYTES)
            throw new Doubt("a part of it unpacks to more than " + Limits.inWords(Limits.PART_BYTES)
                    + ", the limit with this heap");
    }

    /** Parts may overlap or come twice. A byte is then secret if any verdict on it says so. */
    void add(int from, int to, Set<String> fired) {
        parts.add(new Part(from, to, fired));
    }

    void markAllBut(int length) {
        for (String rule : everywhere) marks.mark(rule, 0, length);
        parts.sort(Comparator.comparingInt(Part::from));
        int covered = 0;
        for (Part part : parts) {
            marks.mark(FRAME, covered, part.from());
            for (String rule : part.rules()) marks.mark(rule, part.from(), part.to());
            covered = Math.max(covered, part.to());
        }
        marks.mark(FRAME, covered, length);
    }
}
