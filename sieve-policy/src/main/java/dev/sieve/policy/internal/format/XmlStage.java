package dev.sieve.policy.internal.format;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Marks the text and attributes of XML by their paths. A lost tag changes the path of all that follows, so nothing is
 * decided before the end. No entity is resolved and nothing is fetched: a document that declares any is in doubt.
 */
final class XmlStage implements Stage {
    static final String COMMENT_RULE = "xml:comment";

    private static final int NAME = Ascii.ALNUM | Ascii.HIGH | Ascii.DASH | Ascii.DOT | Ascii.COLON;
    private static final int MAX_NAME_BYTES = 1024;
    private static final Pattern ENTITY = Pattern.compile("amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+");
    private static final int MAX_ENTITY_BYTES = 16;
    private static final String COMMENT_END = "-->";
    private static final String CDATA_END = "]]>";

    /** An open element. Its {@code rule} makes all inside it secret. */
    private record Element(
            Text name, Paths.State state, @Nullable String rule) {}

    private final PendingMarks marks;
    private final Paths paths;
    private final boolean listsPublic;
    private final boolean marksAsides;
    private final boolean limitsValues;
    private final @Nullable NestedData nested;
    private final Deque<Element> open = new ArrayDeque<>();

    private Element current;
    private long position;
    private long valueStart;
    /** What ends the comment, CDATA section or instruction that is being read, or nothing. */
    private String awaited = "";

    /** Where the attribute's value or the element's text starts, which CDATA sections and comments do not part. */
    private long textStart;

    private boolean textIsNested;
    private boolean hadRoot;
    /** Whether the text in hand is only white space between tags. */
    private boolean inLayout;

    XmlStage(Piece first, Selection selection, boolean limitsValues, @Nullable NestedData nested, PendingMarks marks)
            throws Doubt {
        this.marks = marks;
        this.limitsValues = limitsValues;
        this.nested = nested;
        paths = new Paths(selection, true);
        listsPublic = selection.listsPublic();
        marksAsides = !selection.names().isEmpty();
        current = new Element(Text.of(""), paths.root(), null);
        position = first.offsetOf(first.text.afterMark());
    }

    @Override
    public Shape shape() {
        return Shape.XML;
    }

    @Override
    public void scan(Piece piece) throws Doubt {
        int at = piece.indexOf(position);
        while (at < piece.to) {
            if (!awaited.isEmpty()) at = section(piece, at);
            else if (piece.text.at(at) != '<') at = characters(piece, at);
            else {
                at = markup(piece, at);
                valueStart = piece.offsetOf(at);
            }
        }
        position = piece.offsetOf(at);
        if (!piece.isLast()) return;
        if (!hadRoot || !open.isEmpty() || !awaited.isEmpty()) throw malformed(piece, at, "it ends too soon");
        paths.finish();
    }

    @Override
    public long undecidedFrom() {
        return 0;
    }

    private int characters(Piece piece, int at) throws Doubt {
        Text body = piece.text.part(at, piece.to);
        int end = body.find(at, '<');
        if (piece.offsetOf(at) == valueStart)
            inLayout = piece.text.at(piece.text.skip(at, Ascii.SPACE, MAX_NAME_BYTES)) == '<';
        boolean blank = body.skip(at, Ascii.SPACE) >= end;
        if (open.isEmpty() && !blank) throw malformed(piece, at, "there is text outside the root element");
        checkEntities(piece, at, end);
        if (!open.isEmpty()) value(piece, inLayout ? current.rule() : textRule(), at, end);
        return end;
    }

    private int section(Piece piece, int at) {
        Text body = piece.text.part(at, piece.to + awaited.length() - 1);
        int found = body.find(at, awaited);
        int end = Math.min(found, piece.to);
        // A comment may hold an element that was taken out.
        value(piece, awaited.equals(CDATA_END) ? textRule() : marksAsides ? COMMENT_RULE : null, at, end);
        if (found >= piece.to) return end;
        mark(piece, current.rule(), end, end + awaited.length());
        end += awaited.length();
        awaited = "";
        valueStart = piece.offsetOf(end);
        return end;
    }

    private @Nullable String textRule() {
        return current.rule() != null ? current.rule() : current.state().rule;
    }

    private void value(Piece piece, @Nullable String rule, int from, int to) {
        if (rule != null) mark(piece, rule, from, to);
        else if (textIsNested || isNested(piece, from, to)) {
            ValueDoubt.NESTED.warn(marks, piece, from);
            marks.mark(MarkSet.DOUBT, textStart, piece.offsetOf(to));
            textStart = piece.offsetOf(to);
            textIsNested = true;
        } else if (limitsValues && piece.offsetOf(to) - valueStart > Limits.VALUE_BYTES) {
            ValueDoubt.LONG.warn(marks, piece, from);
            marks.mark(
                    MarkSet.DOUBT, Math.max(valueStart, piece.offsetOf(from) - Limits.VALUE_BYTES), piece.offsetOf(to));
        }
    }

    /** A value that goes on from the last piece is searched with its end there. */
    private boolean isNested(Piece piece, int from, int to) {
        int start = (int) Math.max(from - Limits.REACH_BYTES, from + valueStart - piece.offsetOf(from));
        return nested != null && nested.isIn(piece.text, piece.text.skip(start, Ascii.SPACE, to - start), to);
    }

    /** Returns the index, at which a new text starts. */
    private int startText(Piece piece, int at) {
        textStart = piece.offsetOf(at);
        textIsNested = false;
        return at;
    }

    private int markup(Piece piece, int at) throws Doubt {
        Text text = piece.text.part(at, at + Limits.LINE_BYTES);
        int kind = text.at(at + 1);
        if (kind == '/') return startText(piece, endTag(piece, text, at));
        if (kind != '!' && kind != '?') return startText(piece, startTag(piece, text, at));
        if (!hadRoot && text.has(at, "<?xml ")) {
            int end = text.part(at, at + MAX_NAME_BYTES).find(at, "?>");
            if (text.has(end, "?>")) return end + 2;
        }
        if (!hadRoot && text.has(at, "<!doctype")) return doctype(piece, text, at);
        String opening = kind == '?' ? "<?" : text.at(at + 2) == '-' ? "<!--" : "<![cdata[";
        awaited = kind == '?' ? "?>" : text.at(at + 2) == '-' ? COMMENT_END : CDATA_END;
        if (!text.has(at, opening) || (open.isEmpty() && awaited.equals(CDATA_END)))
            throw malformed(piece, at, "this is no tag");
        mark(piece, current.rule(), at, at + opening.length());
        return at + opening.length();
    }

    private int doctype(Piece piece, Text text, int at) throws Doubt {
        int end = text.find(at, '>');
        if (text.find(at, '[') <= end)
            throw new Doubt(piece.lineOf(at) + ": the XML has a DTD of its own, and its entities are never resolved");
        mark(piece, marksAsides ? COMMENT_RULE : null, at, end);
        return end + 1;
    }

    private int startTag(Piece piece, Text text, int start) throws Doubt {
        int at = nameEnd(piece, text, start + 1);
        if (open.isEmpty() && hadRoot) throw malformed(piece, start, "there is a second root element");
        if (open.size() == Limits.DEPTH)
            throw new Doubt(piece.lineOf(start) + ": the XML is nested more than " + Limits.DEPTH + " deep");
        hadRoot = true;
        Paths.State state = current.state().child(text, localStart(text, start + 1, at), at);
        Element element = new Element(
                text.copy(start + 1, at), state, current.rule() != null || listsPublic ? current.rule() : state.rule);
        for (int next = text.skip(at, Ascii.SPACE);
                next > at && text.is(next, NAME);
                next = text.skip(at, Ascii.SPACE)) {
            at = attribute(piece, text, next, element);
        }
        at = text.skip(at, Ascii.SPACE);
        boolean empty = text.at(at) == '/';
        if (empty) at++;
        if (text.at(at) != '>')
            throw malformed(piece, start, "a tag is not closed within " + Limits.inWords(Limits.LINE_BYTES));
        mark(piece, current.rule(), start, at + 1);
        if (!empty) {
            open.push(current);
            current = element;
        }
        return at + 1;
    }

    private int attribute(Piece piece, Text text, int name, Element element) throws Doubt {
        int nameEnd = nameEnd(piece, text, name);
        int equals = text.skip(nameEnd, Ascii.SPACE);
        int quote = text.skip(equals + 1, Ascii.SPACE);
        boolean quoted = text.at(equals) == '=' && (text.at(quote) == '"' || text.at(quote) == '\'');
        int end = quoted ? text.find(quote + 1, (char) text.at(quote)) : text.to;
        if (end == text.to || text.part(quote, end).find(quote, '<') < end)
            throw malformed(
                    piece, name, "an attribute has no value in quotes within " + Limits.inWords(Limits.LINE_BYTES));
        checkEntities(piece, quote, end);
        String rule = element.state().child(text.string(localStart(text, name, nameEnd), nameEnd), true).rule;
        valueStart = piece.offsetOf(startText(piece, quote + 1));
        value(piece, element.rule() != null ? element.rule() : rule, quote + 1, end);
        return end + 1;
    }

    private int endTag(Piece piece, Text text, int start) throws Doubt {
        int nameEnd = nameEnd(piece, text, start + 2);
        int end = text.skip(nameEnd, Ascii.SPACE);
        if (text.at(end) != '>' || !text.part(start + 2, nameEnd).isSameAs(current.name())) {
            throw malformed(piece, start, "an end tag does not match the open element");
        }
        current = open.pop();
        mark(piece, current.rule(), start, end + 1);
        return end + 1;
    }

    private static int nameEnd(Piece piece, Text text, int at) throws Doubt {
        if (!text.is(at, Ascii.LETTER | Ascii.HIGH) && text.at(at) != '_')
            throw malformed(piece, at, "a name is missing");
        return text.skip(at, NAME, MAX_NAME_BYTES);
    }

    private static int localStart(Text text, int start, int end) {
        return text.skipBack(end, NAME & ~Ascii.COLON, end - start);
    }

    private static void checkEntities(Piece piece, int from, int to) throws Doubt {
        Text text = piece.text.part(from, to);
        for (int at = text.find(from, '&'); at < to; at = text.find(at + 1, '&')) {
            int end = piece.text.skip(Math.min(piece.text.to, at + 2), Ascii.ALNUM, MAX_ENTITY_BYTES);
            if (piece.text.at(end) != ';'
                    || !ENTITY.matcher(piece.text.string(at + 1, end)).matches()) {
                throw malformed(piece, at, "an & starts no entity that XML itself defines");
            }
        }
    }

    private void mark(Piece piece, @Nullable String rule, int from, int to) {
        if (rule != null) marks.mark(rule, piece.offsetOf(from), piece.offsetOf(to));
    }

    private static Doubt malformed(Piece piece, int at, String problem) {
        return new Doubt(piece.lineOf(at) + ": malformed XML (" + problem + ")");
    }
}
