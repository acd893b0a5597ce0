package dev.sieve.policy.internal.find;

import static dev.sieve.policy.internal.find.Name.MAX_BLOCK_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_ENTRY_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_NAME_BYTES;
import static dev.sieve.policy.internal.find.Name.NAME;
import static dev.sieve.policy.internal.find.Name.NONE;

import dev.sieve.policy.internal.find.Finder.Sink;
import dev.sieve.policy.internal.find.SecretNames.Stem;
import dev.sieve.policy.internal.find.SecretNames.Strength;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;

/**
 * Finds the value that is given to a name such as {@code password}. A value is followed as far as the text goes. The
 * time stays linear because names deep inside a value that is already hidden are passed over.
 */
final class Passwords {
    static final String RULE = Detector.PASSWORD.rule();

    private final Text text;
    private final Sink sink;

    // The last long value that was hidden.
    private int hiddenFrom;
    private int hiddenTo;

    // How far each kind of search has come, so that none reads the same text again.
    private int formsSeenTo;
    private int entriesSeenTo;
    private int labelsSeenTo;
    private int kindsSeenTo;
    private int dataSeenTo;
    private int nextEndTag;

    private Passwords(Text text, Sink sink) {
        this.text = text;
        this.sink = sink;
        entriesSeenTo = text.from;
    }

    static void find(Text text, Sink sink) {
        new Passwords(text, sink).findAll();
    }

    /** Carries a value into the next piece, which may not see its name. */
    static Stage across(PendingMarks marks) {
        return piece -> {
            int end = piece.overrunOf(RULE);
            if (end == piece.to) return;
            Text seen = piece.withinReach();
            // The last line that the search saw may have been cut too short to show its indentation.
            int next = seen.is(end, Ascii.NEWLINE) ? seen.lineEnd(seen.skip(end, Ascii.NEWLINE)) : end;
            if (next == seen.to && !(piece.seesEnd && next == piece.text.to)) {
                throw new Doubt(
                        piece.offsetOf(piece.to),
                        piece.lineOf(piece.to)
                                + ": the value after a name such as password has not ended within the text that can be "
                                + "searched");
            }
            marks.mark(RULE, piece.offsetOf(piece.to), piece.offsetOf(end));
        };
    }

    private void findAll() {
        for (int at = SecretNames.nextOpening(text, text.from);
                at < text.to;
                at = SecretNames.nextOpening(text, at + 1)) {
            if (at >= hiddenFrom && at < hiddenTo - MAX_BLOCK_BYTES) {
                at = hiddenTo - MAX_BLOCK_BYTES - 1;
                continue;
            }
            if (text.has(at, "apiversion")) markDataBeforeKind(at);
            Stem stem = SecretNames.at(text, at);
            if (stem == null) continue;
            int end = text.skip(at + stem.word().length(), NAME);
            if (text.has(end - 1, "->")) end--;
            int closed = end;
            while (closed - end < 4 && "\"'`\\]*".indexOf(text.at(closed)) >= 0) closed++;
            Name name = new Name(text.skipBack(at, NAME, MAX_NAME_BYTES), end, closed, stem);
            // Chinese and Japanese put no space between a name and its value.
            if (text.is(at, Ascii.HIGH) && end > at + stem.word().length())
                report(at + stem.word().length(), text.lineEnd(end));
            at = Math.max(Math.max(at, end - MAX_NAME_BYTES), markValue(name) - 1);
        }
    }

    /** Marks the value of a name, if it has one, and returns where to search on. */
    private int markValue(Name name) {
        int sign = text.skip(name.closed(), name.gap());
        int start = afterSign(afterRemark(sign));
        if (start != NONE) return markFrom(name, start);
        int qualified = text.skipBack(name.start(), NAME | Ascii.COLON, MAX_NAME_BYTES);
        if (text.at(qualified - 1) == '<') return markElement(name, qualified - 1);
        int label = labelBefore(name);
        if (label >= formsSeenTo && isFormField(label)) {
            formsSeenTo = ValueEnds.ofFormPart(text, name.end());
            report(text.lineEnd(name.end()), formsSeenTo);
        }
        if (isSection(name)) report(name.closed(), text.find(name.closed(), "\n["));
        if (label != NONE && text.has(label, "kind") && text.has(name.end() - 6, "secret")) markManifest(label);
        boolean entry = label != NONE && namesEntry(label);
        boolean found = entry && markValueBefore(label);
        // The label may belong to something else, so the search goes on before it.
        int labelled = afterValueLabel(name, entry);
        if (labelled != NONE) markFrom(name, labelled);
        found |= labelled != NONE;
        if (afterLabel(sign) == NONE) start = Phrases.valueStart(text, name, sign);
        if (start != NONE) return markFrom(name, start);
        if (!found && entry && name.isAtLeast(Strength.FAIR))
            report(name.closed(), ValueEnds.ofEntry(text, label, name.closed()));
        else if (!found && !text.has(qualified - 2, "</") && Phrases.mayPrecedeValue(text, name, sign))
            return markLine(name, sign);
        return name.start();
    }

    private int markFrom(Name name, int from) {
        int start = text.skip(from, name.gap());
        int end = ValueEnds.byLayout(text.part(name.start() - MAX_ENTRY_BYTES, text.to), name, start);
        boolean endsLine = text.is(end, Ascii.NEWLINE);
        report(start, endsLine ? Math.max(end, ValueEnds.byClosingMark(text, start)) : end);
        // A value may itself end in a name whose value follows.
        return Math.max(start, end - MAX_NAME_BYTES);
    }

    /** Hides the rest of a line whose syntax is unknown, and the next line if nothing in this one can be the value. */
    private int markLine(Name name, int from) {
        int end = text.lineEnd(from);
        int word = from;
        while (word < end && !text.is(word, Ascii.ALNUM | Ascii.HIGH)) word++;
        report(from, end);
        return word == end ? markFrom(name, end) : Math.max(from, end - MAX_NAME_BYTES);
    }

    /** Passes over what stands before the sign in {@code password[0] = x} and {@code API key (live): x}. */
    private int afterRemark(int at) {
        if (text.at(at) != '[' && text.at(at) != '(') return at;
        int close = text.skip(at + 1, NAME | Ascii.BLANK, MAX_NAME_BYTES);
        return text.at(close) == ']' || text.at(close) == ')' ? text.skip(close + 1, Ascii.BLANK) : at;
    }

    private int afterSign(int sign) {
        if (text.has(sign, "->") || text.has(sign, "<-") || text.has(sign, "?=") || text.has(sign, "+="))
            return sign + 2;
        if (text.at(sign) != '=' && text.at(sign) != ':') return NONE;
        return text.at(sign + 1) == '>' || text.at(sign + 1) == '=' ? sign + 2 : sign + 1;
    }

    /** Takes the attributes too, since they may hold the value. */
    private int markElement(Name name, int open) {
        int start = text.at(name.end()) == '>' ? name.end() + 1 : name.end();
        if (nextEndTag < start) nextEndTag = text.find(start, "</");
        Text near = text.part(name.start(), start + MAX_BLOCK_BYTES);
        int end = Math.min(nextEndTag, Math.max(text.part(start, nextEndTag).lineEnd(start), near.to));
        int tagEnd = near.find(name.end(), '>');
        int before = text.skipBack(open, Ascii.BLANK, MAX_ENTRY_BYTES);
        // In the middle of a line, <password> is more often a placeholder that nothing will ever close.
        boolean surelyMarkup = (before == text.from || text.is(before - 1, Ascii.NEWLINE) || text.at(before - 1) == '>')
                || near.at(near.skip(tagEnd + 1, Ascii.SPACE)) == '<';
        boolean opens = near.at(tagEnd) == '>' && near.at(tagEnd - 1) != '/';
        int close = ValueEnds.ofElement(opens && surelyMarkup ? text : near, name);
        if (close == NONE && opens && surelyMarkup) close = text.to;
        if (close == NONE && ValueEnds.closes(text, nextEndTag, name)) close = nextEndTag;
        report(start, Math.max(end, close));
        return Math.max(start, end - MAX_NAME_BYTES);
    }

    /** Returns where the key starts whose value this name is, as in {@code name="password"}, or {@link Name#NONE}. */
    private int labelBefore(Name name) {
        int sign = text.skipBack(name.start(), Ascii.QUOTE | Ascii.BLANK, 4) - 1;
        // A form's field may be called user[password].
        if (text.at(sign) == '[') sign = text.skipBack(sign, NAME | Ascii.QUOTE, MAX_NAME_BYTES) - 1;
        if (text.at(sign) != ':' && text.at(sign) != '=') return NONE;
        return text.skipBack(text.skipBack(sign, Ascii.QUOTE | Ascii.BLANK, 4), NAME, MAX_NAME_BYTES);
    }

    private boolean namesEntry(int label) {
        int end = text.skip(label, NAME);
        return text.has(end - 4, "name") || text.has(end - 3, "key");
    }

    private boolean isFormField(int label) {
        Text before = text.part(label - MAX_ENTRY_BYTES, label);
        return before.find(before.lineStart(label), "-data;") < before.to;
    }

    /** Knows the heading {@code [secrets]} of an INI or TOML file. */
    private boolean isSection(Name name) {
        return name.isAtLeast(Strength.FAIR)
                && text.at(name.start() - 1) == '['
                && text.at(name.end()) == ']'
                && text.is(name.closed(), Ascii.NEWLINE)
                && (name.start() - 1 == text.from || text.is(name.start() - 2, Ascii.NEWLINE));
    }

    /** Knows an entry whose {@code value} comes before its name. A long one is sought to the entry's first line. */
    private boolean markValueBefore(int label) {
        int opening = text.skipBack(label, Ascii.QUOTE | Ascii.SPACE, MAX_NAME_BYTES) - 1;
        if (text.at(opening) == '{' || text.has(opening - 1, " -") || text.has(opening - 1, "\n-")) return false;
        int stop = Math.min(label - MAX_ENTRY_BYTES, entriesSeenTo);
        int column = label - text.part(label - MAX_ENTRY_BYTES, label).lineStart(label);
        entriesSeenTo = label;
        for (int at = label; at > stop && !text.has(at, "/>"); at--) {
            int start = afterLabel(at);
            if (start != NONE) {
                report(start, label);
                return true;
            }
            if (label - at < MAX_ENTRY_BYTES) continue;
            boolean outer = text.at(at) == '\n' && text.skip(at + 1, Ascii.BLANK | Ascii.QUOTE) - at <= column;
            if (outer || text.has(at, "{\"")) break;
        }
        return false;
    }

    /** Hides a Kubernetes Secret: its line if it is one line of JSON, and otherwise its YAML document. */
    private void markManifest(int kind) {
        int stop = Math.max(text.from, kindsSeenTo);
        kindsSeenTo = kind;
        Text line = text.part(text.part(stop, kind).lineStart(kind), text.lineEnd(kind));
        if (text.at(line.to - 1) == '}' && text.at(kind - 1) == '"') {
            report(line.from, line.to);
            return;
        }
        int start = kind;
        while (start > stop && !text.has(start, "\n---")) start--;
        report(start, text.find(kind, "\n---"));
    }

    /** Sorted keys put a manifest's data before its kind, which may then lie beyond this text. */
    private void markDataBeforeKind(int apiVersion) {
        int gap = Ascii.SPACE | Ascii.QUOTE | Ascii.COLON;
        int version = text.skip(apiVersion + "apiversion".length(), gap);
        if (apiVersion < dataSeenTo || !text.has(version, "v1")) return;
        int data = text.skip(text.has(version, "v1\",") ? version + 4 : version + 2, gap);
        if (!text.has(data, "data")) return;
        int kind = text.find(data, ':');
        while (kind < text.to && !text.has(kind - 5, "\"kind\":") && !isKindKey(kind - 4))
            kind = text.find(kind + 1, ':');
        if (kind == text.to) report(data, kind);
        dataSeenTo = kind;
    }

    private boolean isKindKey(int at) {
        return text.has(at, "kind") && text.is(at - 1, Ascii.SPACE);
    }

    /** Knows {@code <add key="password" value="x"/>} and {@code {"name": "password", "type": 1, "value": "x"}}. */
    private int afterValueLabel(Name name, boolean entry) {
        int stop = entry && name.closed() >= labelsSeenTo ? text.to : name.closed() + 2 * MAX_NAME_BYTES;
        int start = NONE;
        int at = name.closed();
        for (; start == NONE && at < stop && text.at(at) != '}' && !text.has(at, "/>"); at++) start = afterLabel(at);
        if (entry) labelsSeenTo = Math.max(labelsSeenTo, at);
        return start;
    }

    private int afterLabel(int at) {
        if (!text.has(at, "value")) return NONE;
        int sign = text.skip(at + "value".length(), Ascii.QUOTE | Ascii.BLANK, MAX_NAME_BYTES);
        return text.at(sign) == '>' ? sign + 1 : afterSign(sign);
    }

    private void report(int start, int end) {
        if (end <= start) return;
        sink.found(RULE, start, end);
        if (end - start <= MAX_BLOCK_BYTES) return;
        boolean touches = start <= hiddenTo && end >= hiddenFrom;
        hiddenFrom = touches ? Math.min(start, hiddenFrom) : start;
        hiddenTo = touches ? Math.max(end, hiddenTo) : end;
    }
}
