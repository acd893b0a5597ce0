package dev.sieve.policy.internal.find;

import static dev.sieve.policy.internal.find.Name.MAX_ENTRY_BYTES;
import static dev.sieve.policy.internal.find.Name.MAX_NAME_BYTES;
import static dev.sieve.policy.internal.find.Name.NAME;
import static dev.sieve.policy.internal.find.Name.NONE;

import dev.sieve.policy.internal.find.SecretNames.Strength;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;

/** Knows the ways to give a value without a sign: in a sentence, a call, a command, a table or a form. */
final class Phrases {
    private Phrases() {}

    /** Returns where the value starts, given the first thing after the name, or {@link Name#NONE}. */
    static int valueStart(Text text, Name name, int next) {
        int b = text.at(next);
        if (text.has(next, "is ") || text.has(next, "is:") || text.has(next, "was "))
            return text.skip(next, Ascii.LETTER | Ascii.COLON, 4);
        boolean spaced = next > name.closed();
        boolean option = text.at(name.start()) == '-';
        if (option && text.is(next, Ascii.NEWLINE)) {
            int item = text.skip(next, Ascii.SPACE, MAX_NAME_BYTES);
            if (text.has(item, "- ")) return item + 1;
        }
        if (spaced && (option || text.has(name.start(), "bearer"))) return next;
        if (!name.isAtLeast(Strength.FAIR)
                && text.at(name.end() - name.stem().word().length() - 1) != '_') return NONE;
        int values = b == ',' || b == ')' ? afterColumns(text, next) : NONE;
        if (values != NONE) return values;
        if ((b == '(' || (b == ',' && isItem(text, name))) && opensString(text, next + 1)) return next + 1;
        if (isField(text, name)) return name.end() + 1;
        if (b == '|' || (b == '>' && name.isQuoted()) || text.has(next, "- ")) return next + 1;
        if (spaced && (text.is(next, Ascii.QUOTE) || isSetting(text, name, next))) return next;
        if (text.is(next, Ascii.NEWLINE) && isLabel(text, name)) return text.skip(next, Ascii.SPACE, MAX_NAME_BYTES);
        if (!spaced) return NONE;
        // A router's configuration puts the kind of password first.
        if (text.is(next, Ascii.DIGIT) && text.at(next + 1) == ' ' && isSetting(text, name, next + 2)) return next;
        if (name.stem().word().equals("identified by") && text.is(name.end() - 1, Ascii.UPPER)) return next;
        return name.isAtLeast(Strength.STRONG) || text.has(next, "for ") ? afterPrompt(text, next) : NONE;
    }

    /** Says whether a value may follow a name in a syntax that is not known. The surer the name, the less it takes. */
    static boolean mayPrecedeValue(Text text, Name name, int next) {
        String stem = name.stem().word();
        boolean wholeWord = name.end() - name.start() == stem.length();
        // Three letters also turn up inside other words.
        if (name.isAtLeast(Strength.STRONG) && (stem.length() > 3 || wholeWord))
            return !text.has(name.start() - 7, "failed password for ")
                    && !text.has(name.start() - 9, "accepted password for ");
        boolean spaced = next > name.closed() && !text.is(next, Ascii.NEWLINE);
        Text word = text.part(next, text.skip(next, NAME | Ascii.MAILBOX, MAX_NAME_BYTES));
        if (spaced && word.skip(next, Ascii.LETTER | Ascii.HIGH | Ascii.DOT | Ascii.DASH | Ascii.QUOTE) < word.to)
            return true;
        boolean capitals = text.skip(name.start(), Ascii.UPPER | Ascii.DASH) >= name.end();
        boolean compound = text.skip(name.start() + 1, Ascii.LOWER | Ascii.DOT) < name.end();
        if (spaced && (capitals || isLabel(text, name)) && text.at(next) != '-') return true;
        if (!name.isAtLeast(Strength.FAIR)) return spaced && compound && isSetting(text, name, next);
        return name.isQuoted() ? ",}])".indexOf(text.at(next)) < 0 : (spaced && compound) || text.at(next) == '(';
    }

    /** Knows {@code INSERT INTO t (name, password) VALUES (...)}, and takes all the values. */
    private static int afterColumns(Text text, int from) {
        int close = text.part(from, from + MAX_ENTRY_BYTES).find(from, ')');
        int word = text.skip(close + 1, Ascii.SPACE, MAX_NAME_BYTES);
        return text.at(close) == ')' && text.has(word, "values") ? word + "values".length() : NONE;
    }

    /** Says whether a name is a string in a list or a call, and not the value of a key. */
    private static boolean isItem(Text text, Name name) {
        return name.isQuoted() && text.at(text.skipBack(name.start(), Ascii.QUOTE | Ascii.BLANK, 4) - 1) != ':';
    }

    /** A letter may stand before the quote, as in {@code b'x'}. */
    private static boolean opensString(Text text, int at) {
        return text.is(text.skip(text.skip(at, Ascii.SPACE, MAX_NAME_BYTES), Ascii.LETTER, 1), Ascii.QUOTE);
    }

    /** Knows a row of a table of settings, such as {@code db_password,x}. */
    private static boolean isField(Text text, Name name) {
        int delimiter = text.at(name.end());
        if ((delimiter != ',' && delimiter != ';' && delimiter != '\t') || text.at(name.end() + 1) <= ' ') return false;
        return name.start() == text.from || text.at(name.start() - 1) == delimiter || isLabel(text, name);
    }

    /** Knows {@code DB_TOKEN x} and {@code password x} as the last words of a line, or before a .netrc's next entry. */
    private static boolean isSetting(Text text, Name name, int value) {
        if (!name.isAtLeast(Strength.STRONG) && text.skip(name.start(), Ascii.LETTER | Ascii.DOT) >= name.end())
            return false;
        int end = value;
        while (end - value < MAX_NAME_BYTES && text.at(end) > ' ') end++;
        int next = text.skip(end, Ascii.BLANK, MAX_NAME_BYTES);
        return next == text.to
                || text.is(next, Ascii.NEWLINE)
                || text.has(next, "login ")
                || text.has(next, "machine ");
    }

    /** A name alone on its line heads its value, as a cell or an XML element does once the markup is gone. */
    private static boolean isLabel(Text text, Name name) {
        int before = text.skipBack(name.start(), Ascii.BLANK, MAX_NAME_BYTES);
        return before == text.from || text.is(before - 1, Ascii.NEWLINE);
    }

    /** Knows {@code Password for ann: x}, and SQL's {@code PASSWORD FOR ann = 'x'}, {@code BY 'x'} and {@code E'x'}. */
    private static int afterPrompt(Text text, int from) {
        if (opensString(text, from)) return from;
        if ((text.has(from, "by ") || text.has(from, "as ") || text.has(from, "to ")) && opensString(text, from + 3))
            return from;
        Text near = text.part(from, from + MAX_NAME_BYTES);
        int sign = Math.min(near.find(from, ": "), near.find(from, "= "));
        return sign < near.lineEnd(from) ? sign + 1 : NONE;
    }
}
