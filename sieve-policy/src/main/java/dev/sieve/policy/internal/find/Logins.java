package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.find.Finder.Sink;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds passwords that no name announces: in the options of common commands, and hashed as by crypt(3). */
final class Logins {
    private static final String RULE = Detector.PASSWORD.rule();
    /** The commands to which each option gives a password. To most others, -p is a port. */
    private static final Map<Character, List<String>> COMMANDS = Map.of(
            'p', List.of("mysql", "mariadb", "mongo", "sshpass", "login", "sqlcmd", "bcp ", "zip ", "7z", "mosquitto"),
            'a', List.of("redis-cli", "valkey-cli"),
            'w', List.of("ldap"));

    private static final int MAX_BYTES = 256;
    private static final int MAX_SCHEME_BYTES = 16;
    private static final int MIN_HASH_BYTES = 20;

    private static final int MAX_COMMAND_BYTES = 16;

    private final Text text;
    private final Sink sink;
    /** The options that give a password to a command that the current line has named so far. */
    private final Set<Character> passwordOptions = new HashSet<>();

    private int readTo;

    private Logins(Text text, Sink sink) {
        this.text = text;
        this.sink = sink;
        readTo = text.from;
    }

    static void find(Text text, Sink sink) {
        Logins logins = new Logins(text, sink);
        for (int at = text.find(text.from, '-'); at < text.to; at = text.find(at + 1, '-')) {
            if (text.is(at - 1, Ascii.SPACE | Ascii.QUOTE) && text.is(at + 1, Ascii.LETTER | Ascii.DASH))
                at = Math.max(at, logins.option(at) - MAX_BYTES);
        }
        for (int at = text.find(text.from, '$'); at < text.to; at = text.find(at + 1, '$')) {
            int scheme = text.skip(at + 1, Ascii.ALNUM | Ascii.DASH, MAX_SCHEME_BYTES);
            if (scheme == at + 1 || text.at(scheme) != '$') continue;
            int end = wordEnd(text, at);
            if (end - at < MIN_HASH_BYTES) continue;
            sink.found(RULE, at, end);
            at = Math.max(at, end - MAX_BYTES);
        }
    }

    /** Marks an option's value if it holds a password, and returns where that ends. */
    private int option(int at) {
        Text near = text.part(at, at + MAX_BYTES);
        boolean password = followsCommand(at);
        int start = password ? at + "-p".length() : afterUserOption(near, at);
        if (start == at) return at;
        // In a list of arguments, the value may be the next string.
        if (text.is(at - 1, Ascii.QUOTE) && text.at(start) == text.at(at - 1) && text.at(start + 1) == ',') start += 2;
        start = text.skip(start, Ascii.BLANK);
        if (text.at(start) == '\\' && text.is(start + 1, Ascii.NEWLINE)) start = text.skip(start + 1, Ascii.SPACE);
        Text word = text.part(start, wordEnd(text.part(start, start + MAX_BYTES), start));
        if (!password && word.find(start, ':') == word.to && word.find(start, '%') == word.to) return at;
        int end = wordEnd(text, start);
        if (end > start) sink.found(RULE, start, end);
        return end;
    }

    /** Returns the index after {@code -u}, {@code -sSu}, {@code --user} or {@code --proxy-user}, or else its start. */
    private static int afterUserOption(Text text, int at) {
        if (text.has(at, "-u")) return at + "-u".length();
        int end = text.skip(at, Ascii.LETTER | Ascii.DASH);
        if (text.has(at, "--")) return text.has(at, "--user") || text.has(end - 5, "-user") ? end : at;
        return text.at(end - 1) == 'u' ? end : at;
    }

    private boolean followsCommand(int option) {
        char letter = (char) Ascii.lower(text.at(option + 1));
        if (!COMMANDS.containsKey(letter)) return false;
        Text unread = text.part(readTo - MAX_COMMAND_BYTES, option);
        int start = unread.lineStart(option);
        while (unread.has(start - 2, "\\\n") || unread.has(start - 3, "\\\r\n"))
            start = unread.lineStart(start - (unread.at(start - 2) == '\r' ? 3 : 2));
        if (start > readTo) passwordOptions.clear();
        readTo = option;
        String line = text.string(start, option);
        COMMANDS.forEach((each, commands) -> {
            if (commands.stream().anyMatch(line::contains)) passwordOptions.add(each);
        });
        return passwordOptions.contains(letter);
    }

    /** Ends a word as a shell does: at a space that is neither quoted nor escaped. */
    private static int wordEnd(Text text, int at) {
        for (int quote = 0; at < text.to && !text.is(at, quote == 0 ? Ascii.SPACE : Ascii.NEWLINE); at++) {
            if (text.at(at) == '\\') at++;
            else if (text.at(at) == quote) quote = 0;
            else if (quote == 0 && text.is(at, Ascii.QUOTE)) quote = text.at(at);
        }
        return Math.min(at, text.to);
    }
}
