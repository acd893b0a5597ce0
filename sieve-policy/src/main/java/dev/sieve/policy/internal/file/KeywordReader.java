package dev.sieve.policy.internal.file;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.policy.internal.find.Keywords;
import dev.sieve.policy.internal.find.Scope;
import dev.sieve.policy.internal.text.Limits;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code keywords} of a policy. */
final class KeywordReader {
    private static final int MAX_FILE_BYTES = 2 * Limits.MIB;
    private static final int MAX_LETTERS = 2_000_000;
    private static final Pattern CELL = Pattern.compile("[^,;\t]+");

    private int fileCharsLeft = MAX_FILE_BYTES;
    private int lettersLeft = MAX_LETTERS;

    private final StringBuilder sources;

    private KeywordReader(StringBuilder sources) {
        this.sources = sources;
    }

    /** Takes one group or a list of them. A bare list of words is a group too. Each file's text is added to the sources. */
    static List<Keywords> read(Node node, Path folder, StringBuilder sources) throws SieveException {
        KeywordReader reader = new KeywordReader(sources);
        Map<Scope, Keywords.Builder> words = new EnumMap<>(Scope.class);
        for (Node group : items(node, "keywords")) {
            if (group.entries() == null) {
                reader.add(
                        group,
                        group.word("keywords"),
                        "",
                        words.computeIfAbsent(Scope.WORD, unused -> new Keywords.Builder()));
                continue;
            }
            Map<String, Node> keys = group.keys("keywords", List.of("words", "file", "scope"));
            Keywords.Builder list = words.computeIfAbsent(scope(keys.get("scope")), unused -> new Keywords.Builder());
            Node inline = keys.get("words");
            Node file = keys.get("file");
            if (inline == null && file == null) throw group.error("keywords needs words or a file");
            if (inline != null) {
                for (Node word : items(inline, "words")) reader.add(word, word.word("words"), "", list);
            }
            if (file != null) reader.readFile(file, folder, list);
        }
        return words.entrySet().stream()
                .map(group -> group.getValue().build(group.getKey()))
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

    private void readFile(Node node, Path folder, Keywords.Builder words) throws SieveException {
        String name = node.word("file");
        String text;
        try {
            text = PolicyReader.text(folder.resolve(name), MAX_FILE_BYTES);
        } catch (IOException | InvalidPathException e) {
            throw node.error("cannot read the keywords in " + name + ": " + Causes.of(e));
        }
        fileCharsLeft -= text.length();
        if (fileCharsLeft < 0)
            throw node.error(
                    "the keyword files hold more than " + Limits.inWords(MAX_FILE_BYTES) + " in all; shorten them");
        sources.append(text);
        int before = lettersLeft;
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next().strip();
            if (line.isEmpty() || line.equals("#") || line.startsWith("# ")) continue;
            String where = " on line " + number + " of " + name;
            // A spreadsheet may have saved several to a line. Each alone finds more than all in a row would.
            for (Matcher cell = CELL.matcher(line); cell.find(); ) {
                String word = cell.group();
                if (!word.replace("\"", "").isBlank()) add(node, word, where, words);
            }
        }
        if (lettersLeft == before) throw node.error(name + " holds no keywords; put one on each line");
    }

    /** The keyword is a secret, so no message quotes it. */
    private void add(Node node, String word, String where, Keywords.Builder words) throws SieveException {
        String folded = Keywords.fold(word);
        if (folded.isEmpty()) throw node.error("a keyword" + where + " has no letter or digit; use patterns for it");
        if (folded.length() > Keywords.MAX_CHARS)
            throw node.error("a keyword" + where + " has more than " + Keywords.MAX_CHARS + " letters; shorten it");
        // One character may fold to many letters, so the files' sizes alone do not bound the automaton.
        lettersLeft -= folded.length();
        if (lettersLeft < 0) throw node.error("the keywords have more than 2,000,000 letters in all; remove some");
        words.add(word, folded);
    }
}
