package dev.sieve.cli.options;

import dev.sieve.SieveException;
import java.util.ArrayList;
import java.util.List;

/** Splits the value of {@code -e} as rsync does: at spaces, except in quotes. A doubled quote inside them is itself. */
final class ShellWords {
    private static final char UNQUOTED = 0;

    private ShellWords() {}

    static List<String> split(String command) throws SieveException {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = UNQUOTED;
        for (int at = 0; at < command.length(); at++) {
            char next = command.charAt(at);
            if (quote == UNQUOTED && Character.isWhitespace(next)) {
                if (word != null) words.add(word.toString());
                word = null;
                continue;
            }
            if (word == null) word = new StringBuilder();
            if (quote == UNQUOTED && (next == '"' || next == '\'')) quote = next;
            else if (quote == UNQUOTED || next != quote) word.append(next);
            else if (command.startsWith(String.valueOf(quote), at + 1)) word.append(command.charAt(++at));
            else quote = UNQUOTED;
        }
        if (quote != UNQUOTED) throw Usage.error("-e has a " + quote + " that is never closed; close it");
        if (word != null) words.add(word.toString());
        if (words.isEmpty()) throw Usage.error("-e is empty, perhaps because a variable is not set; write -e ssh");
        return words;
    }
}
