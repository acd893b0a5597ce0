package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.List;

/** Finds passwords that no name announces: in the options of common commands, and hashed as by crypt(3). */
final class Logins implements Finder {
    private static final String RULE = Detector.PASSWORD.rule();
    /** To most other commands, -p is a port. */
    private static final List<String> WITH_OPTION_P = List.of("mysql", "mariadb", "mongo", "sshpass", "login");

    private static final int MAX_BYTES = 256;
    private static final int MAX_SCHEME_BYTES = 16;
    private static final int MIN_HASH_BYTES = 20;

    @Override
    public void find(Text text, Sink sink) {
        for (int at = text.find(text.from, '-'); at < text.to; at = text.find(at + 1, '-')) {
            if (text.at(at - 1) == ' ') option(text.part(at - MAX_BYTES, at + MAX_BYTES), at, sink);
        }
        for (int at = text.find(text.from, '$'); at < text.to; at = text.find(at + 1, '$')) {
            int scheme = text.skip(at + 1, Ascii.ALNUM | Ascii.DASH, MAX_SCHEME_BYTES);
            if (scheme == at + 1 || text.at(scheme) != '$') continue;
            int end = wordEnd(text.part(at, at + MAX_BYTES), at);
            if (end - at >= MIN_HASH_BYTES) sink.found(RULE, at, end);
        }
    }

    private static void option(Text text, int at, Sink sink) {
        boolean user = text.has(at, "-u") || text.has(at, "--user");
        if (!user && !(text.has(at, "-p") && followsCommand(text, at))) return;
        int start = text.skip(at + (text.has(at, "--") ? "--user" : "-u").length(), Ascii.BLANK);
        int end = wordEnd(text, start);
        if (end > start && (!user || text.find(start, ':') < end)) sink.found(RULE, start, end);
    }

    private static boolean followsCommand(Text text, int option) {
        String line = text.string(text.lineStart(option), option);
        return WITH_OPTION_P.stream().anyMatch(line::contains);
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
