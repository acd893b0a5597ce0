package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.Map;

/** Finds passwords that no name announces: in the options of common commands, and hashed as by crypt(3). */
final class Logins implements Finder {
    private static final String RULE = Detector.PASSWORD.rule();
    /** The commands to which each option gives a password. To most others, -p is a port. */
    private static final Map<Character, List<String>> COMMANDS = Map.of(
            'p', List.of("mysql", "mariadb", "mongo", "sshpass", "login", "sqlcmd", "bcp ", "zip ", "7z", "mosquitto"),
            'a', List.of("redis-cli", "valkey-cli"),
            'w', List.of("ldap"));

    private static final int MAX_BYTES = 256;
    private static final int MAX_SCHEME_BYTES = 16;
    private static final int MIN_HASH_BYTES = 20;

    @Override
    public void find(Text text, Sink sink) {
        for (int at = text.find(text.from, '-'); at < text.to; at = text.find(at + 1, '-')) {
            if (text.is(at - 1, Ascii.SPACE | Ascii.QUOTE) && text.is(at + 1, Ascii.LETTER | Ascii.DASH))
                option(text.part(at - MAX_BYTES, at + MAX_BYTES), at, sink);
        }
        for (int at = text.find(text.from, '$'); at < text.to; at = text.find(at + 1, '$')) {
            int scheme = text.skip(at + 1, Ascii.ALNUM | Ascii.DASH, MAX_SCHEME_BYTES);
            if (scheme == at + 1 || text.at(scheme) != '$') continue;
            int end = wordEnd(text.part(at, at + MAX_BYTES), at);
            if (end - at >= MIN_HASH_BYTES) sink.found(RULE, at, end);
        }
    }

    private static void option(Text text, int at, Sink sink) {
        boolean password = followsCommand(text, at);
        int start = password ? at + "-p".length() : afterUserOption(text, at);
        if (start == at) return;
        // In a list of arguments, the value may be the next string.
        if (text.is(at - 1, Ascii.QUOTE) && text.at(start) == text.at(at - 1) && text.at(start + 1) == ',') start += 2;
        start = text.skip(start, Ascii.BLANK);
        int end = wordEnd(text, start);
        if (end > start && (password || text.find(start, ':') < end || text.find(start, '%') < end))
            sink.found(RULE, start, end);
    }

    /** Returns the index after {@code -u}, {@code -sSu}, {@code --user} or {@code --proxy-user}, or else its start. */
    private static int afterUserOption(Text text, int at) {
        if (text.has(at, "-u")) return at + "-u".length();
        int end = text.skip(at, Ascii.LETTER | Ascii.DASH);
        if (text.has(at, "--")) return text.has(at, "--user") || text.has(end - 5, "-user") ? end : at;
        return text.at(end - 1) == 'u' ? end : at;
    }

    private static boolean followsCommand(Text text, int option) {
        List<String> commands = COMMANDS.get((char) Ascii.lower(text.at(option + 1)));
        if (commands == null) return false;
        int start = text.lineStart(option);
        while (text.has(start - 2, "\\\n") || text.has(start - 3, "\\\r\n")) start = text.lineStart(start - 2);
        String line = text.string(start, option);
        return commands.stream().anyMatch(line::contains);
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
