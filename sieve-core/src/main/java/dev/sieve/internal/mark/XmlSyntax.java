package dev.sieve.internal.mark;

/**
 * Keeps XML well formed. An element or an attribute whose name is secret is hidden whole, and what public text has
 * opened is closed in the placeholder if its end is secret.
 */
final class XmlSyntax extends Syntax {
    private static final int MAX_DEPTH = 256;
    private static final int ENTITY_UNITS = 32;
    private static final String SPACES = " \t\r\n\1";
    private static final boolean[] SPACE = tableOf(SPACES);
    private static final boolean[] ENDS_NAME = tableOf(SPACES + "/<>=\"'");
    private static final boolean[] ENDS_TEXT = tableOf("<&");
    private static final boolean[] ENDS_VALUE = tableOf("\"'&");
    private static final boolean[] ENDS_SECTION = tableOf("-]?");
    private static final boolean[] ENDS_ATTRIBUTE_NAME = tableOf("\"'>");
    private static final boolean[] ENDS_DECLARATION = tableOf(">[");
    private static final boolean[] ENDS_TAG = tableOf(">");
    private static final boolean[] ENDS_ENTITY = tableOf("; <\"'");

    /** The names of the open elements that the view shows, and where each starts. */
    private final StringBuilder names = new StringBuilder();

    private final int[] nameStarts = new int[MAX_DEPTH];
    private long depth;
    private boolean hasRoot;
    private boolean inTag;
    private int secretAttributes;

    /** What ends the value, comment, CDATA section or instruction that is being read, or nothing. */
    private String awaited = "";

    // The secret in hand.
    private long hiddenDepth;
    private boolean inShownPart;

    XmlSyntax(TextWindow in) {
        super(in);
    }

    @Override
    int read(int at, int stop) {
        while (at < stop) {
            int next = !awaited.isEmpty() ? part(at, stop) : inTag ? insideTag(at) : content(at, stop);
            if (next == at) break;
            at = next;
        }
        return at;
    }

    private int content(int from, int stop) {
        int at = find(ENDS_TEXT, from, stop);
        if (at > from) return at;
        if (in.text[at] == '&') return entity(at);
        int kind = in.peek(afterTags(at + 1));
        if (kind == '/') return endTag(at);
        if (kind == '?') return instruction(at);
        if (kind != '!') return startTag(at);
        int comment = endOf(at, "<!--");
        if (comment >= 0) return openPart(at, comment, "-->");
        int section = endOf(at, "<![CDATA[");
        return section >= 0 ? openPart(at, section, "]]>") : whole(at, after(ENDS_DECLARATION, at));
    }

    /** Its first word and the XML declaration have a grammar of their own, so they are shown whole or not at all. */
    private int instruction(int at) {
        int close = after(ENDS_TAG, at);
        int space = find(SPACE, at, close);
        if (space == close || endOf(at, "<?xml ") >= 0) return whole(at, close);
        return openPart(at, space + 1, "?>");
    }

    private int entity(int at) {
        int end = find(ENDS_ENTITY, at, Math.min(in.limit, at + ENTITY_UNITS));
        return whole(at, in.peek(end) == ';' ? end + 1 : end);
    }

    private int startTag(int at) {
        int end = find(ENDS_NAME, at + 1, reach(at));
        // Tags inside a name are secret, and so is the rest of it.
        if (runsIntoSecret(end + 1)) return at;
        if (!hasRoot && hidden) add("<secret/>");
        hasRoot = true;
        inTag = true;
        secretAttributes = hidden ? secretAttributes : 0;
        if (hidden) {
            hiddenDepth++;
        } else if (depth++ < MAX_DEPTH) {
            nameStarts[(int) depth - 1] = names.length();
            for (int i = at + 1; i < end; i++) names.append(in.unit(i));
        }
        return end;
    }

    /** Reads spaces and then the tag's end, or an attribute as far as its opening quote. */
    private int insideTag(int at) {
        int end = after(ENDS_ATTRIBUTE_NAME, at);
        int last = in.peek(end - 1);
        if (last == '"' || last == '\'') return openPart(at, end, last == '"' ? "\"" : "'");
        if (runsIntoSecret(end)) return at;
        if (last != '>') return end;
        int slash = end - 2;
        while (slash >= at && in.text[slash] == TextWindow.BLANK) slash--;
        endStartTag(slash >= at && in.text[slash] == '/');
        return end;
    }

    private void endStartTag(boolean empty) {
        inTag = false;
        if (hidden && hiddenDepth == 0) add(empty ? "/>" : ">");
        if (empty) closeElement(false);
    }

    private int endTag(int at) {
        int end = whole(at, after(ENDS_TAG, at));
        if (end > at) closeElement(true);
        return end;
    }

    private void closeElement(boolean byEndTag) {
        if (hiddenDepth > 0) {
            hiddenDepth--;
        } else if (depth > 0 && --depth < MAX_DEPTH) {
            int start = nameStarts[(int) depth];
            if (hidden && byEndTag && start < names.length()) add("</" + names.substring(start) + ">");
            names.setLength(start);
        }
    }

    private int openPart(int at, int end, String ending) {
        if (runsIntoSecret(end)) return at;
        awaited = ending;
        return end;
    }

    private int part(int from, int stop) {
        int at = find(inTag ? ENDS_VALUE : ENDS_SECTION, from, stop);
        if (at > from) return at;
        if (in.text[at] == '&') return entity(at);
        int end = endOf(at, awaited);
        if (end < 0) return at + 1;
        if (runsIntoSecret(end)) return at;
        closePart();
        return end;
    }

    private void closePart() {
        if (hidden && inShownPart) add(awaited);
        inShownPart = false;
        awaited = "";
    }

    private int whole(int at, int end) {
        return runsIntoSecret(end) ? at : end;
    }

    private int after(boolean[] table, int at) {
        return Math.min(reach(at), find(table, at, reach(at)) + 1);
    }

    @Override
    void onHide() {
        inShownPart = !awaited.isEmpty();
        if (inTag && !inShownPart) add(" secret" + ++secretAttributes + "=\"" + Placeholder.WORD + "\"");
        else if (depth == 0 && !inShownPart) add("<!--" + Placeholder.WORD + "-->");
        else super.onHide();
    }

    @Override
    boolean canResume(int at) {
        // The word's bracket and these two would end a CDATA section.
        return hiddenDepth == 0 && (inShownPart || awaited.isEmpty()) && !in.has(at, "]>");
    }

    @Override
    void onEnd() {
        closePart();
        if (inTag) endStartTag(false);
        hiddenDepth = 0;
        while (depth > 0) closeElement(true);
        if (!hasRoot) add("<secret/>");
    }
}
