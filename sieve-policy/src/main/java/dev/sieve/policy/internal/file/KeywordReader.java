package dev.sieve.policy.internal.file;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.policy.internal.find.Keywords;
import dev.sieve.policy.internal.find.Scope;
import dev.sieve.policy.internal.text.Limits;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code keywords} of a policy. */
final class KeywordReader {
    private static final int MAX_FILE_BYTES = 2 * Limits.MIB;

    private int fileCharsLeft = MAX_FILE_BYTES;

    private KeywordReader() {}

    /** Takes one group or a list of them. A bare list of words is a group too. */
    static List<Keywords> read(Node node, Path folder) throws SieveException {
        KeywordReader files = new KeywordReader();
        Map<Scope, List<String>> words = new EnumMap<>(Scope.class);
        for (Node group : items(node, "keywords")) {
            if (group.entries() == null) {
                add(group, group.word("keywords"), "", words.computeIfAbsent(Scope.WORD, unused -> new ArrayList<>()));
                continue;
            }
            Map<String, Node> keys = group.keys("keywords", List.of("words", "file", "scope"));
            List<String> list = words.computeIfAbsent(scope(keys.get("scope")), unused -> new ArrayList<>());
            Node inline = keys.get("words");
            Node file = keys.get("file");
            if (inline == null && file == null) throw group.error("keywords needs words or a file");
            if (inline != null) {
                for (Node word : items(inline, "words")) add(word, word.word("words"), "", list);
            }
            if (file != null) files.readFile(file, folder, list);
        }
        return words.entrySet().stream()
                .map(group -> new Keywords(group.getValue(), group.getKey()))
                .toList();
    }

    /** YAML reads {@code a, b} without brackets as one phrase, which would find neither word. */
    private static List<Node> items(Node node, String what) throws SieveException {
        String text = node.text();
        if (text != null
                && (text.contains(",") || text.contains(";") || text.strip().contains("\n"))) {
            throw node.error(
                    what + " looks like a list without brackets; write [one, two], or ['one, two'] for a phrase");
        }
        return node.list(what);
    }

    private static Scope scope(@Nullable Node node) throws SieveException {
        if (node == null) return Scope.WORD;
        String word = node.word("scope").strip().toLowerCase(Locale.ROOT);
        for (Scope scope : Scope.values()) {
            if (scope.word().equals(word)) return scope;
        }
        throw node.error("there is no scope '" + word + "'; use "
                + Stream.of(Scope.values()).map(Scope::word).collect(Collectors.joining(", ")));
    }

    private void readFile(Node node, Path folder, List<String> words) throws SieveException {
        String name = node.word("file");
        String text;
        try {
            text = SavedText.read(folder.resolve(name), MAX_FILE_BYTES);
        } catch (IOException | InvalidPathException e) {
            throw node.error("cannot read the keywords in " + name + ": " + Causes.of(e));
        }
        fileCharsLeft -= text.length();
        if (fileCharsLeft < 0)
            throw node.error(
                    "the keyword files hold more than " + Limits.inWords(MAX_FILE_BYTES) + " in all; shorten them");
        List<String> lines = text.lines().toList();
        int before = words.size();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.equals("#") || line.startsWith("# ")) continue;
            // A spreadsheet may have saved several to a line. Each alone finds more than all in a row would.
            for (String word : line.split("[,;\t]", -1)) {
                if (!word.replace("\"", "").isBlank()) add(node, word, " on line " + (i + 1) + " of " + name, words);
            }
        }
        if (words.size() == before) throw node.error(name + " holds no keywords; put one on each line");
    }

    /** The keyword is a secret, so no message quotes it. */
    private static void add(Node node, String word, String where, List<String> words) throws SieveException {
        int length = Keywords.fold(word).length();
        if (length == 0) throw node.error("a keyword" + where + " has no letter or digit; use patterns for it");
        if (length > Keywords.MAX_CHARS)
            throw node.error("a keyword" + where + " has more than " + Keywords.MAX_CHARS + " letters; shorten it");
        words.add(word);
    }
}
