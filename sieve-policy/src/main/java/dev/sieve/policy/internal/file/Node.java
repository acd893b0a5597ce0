package dev.sieve.policy.internal.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A value in a policy, which knows its line. Scalars stay as they were written, so {@code no} and {@code 007} are
 * words like any other.
 */
record Node(
        String origin,
        int line,
        @Nullable String text,
        @Nullable List<Node> items,
        @Nullable Map<String, Node> entries) {
    private static final int MAX_DEPTH = 8;

    static Node parse(String source, String origin) throws SieveException {
        try {
            // YAML forbids the tabs that JSON may be indented with.
            if (source.stripLeading().startsWith("{") && isJson(source))
                return parse(new JsonFactory(), source, origin);
            OptionalInt tooLong = TextFiles.firstLongYamlLine(source);
            if (tooLong.isPresent()) throw error(origin, tooLong.getAsInt(), TextFiles.LONG_YAML_LINE);
            return parse(new YAMLFactory(), source, origin);
        } catch (JsonProcessingException e) {
            if (e.getCause() instanceof org.yaml.snakeyaml.error.MarkedYAMLException yaml
                    && yaml.getProblemMark() != null) {
                throw error(
                        origin,
                        yaml.getProblemMark().getLine() + 1,
                        yaml.getProblem()
                                + "; indent with spaces, and put patterns, paths and names with punctuation in single quotes");
            }
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            throw error(origin, line, e.getOriginalMessage().lines().findFirst().orElse("") + "; write YAML or JSON");
        } catch (SieveException e) {
            throw e;
        } catch (IOException e) {
            throw error(origin, 1, Causes.of(e));
        }
    }

    SieveException error(String problem) {
        return error(origin, line, problem);
    }

    String word(String what) throws SieveException {
        if (text == null || text.isBlank()) throw error(what + " needs one value here");
        return text;
    }

    /** Returns the items of a list that is not empty. One item needs no brackets. */
    List<Node> list(String what) throws SieveException {
        if (isEmpty()) throw error(what + " is empty; give it a value, or remove it");
        return items == null ? List.of(this) : items;
    }

    boolean isEmpty() {
        return items == null ? entries == null && (text == null || text.isBlank()) : items.isEmpty();
    }

    Map<String, Node> keys(String what, List<String> known) throws SieveException {
        String choices = String.join(", ", known);
        if (entries == null || entries.isEmpty()) throw error(what + " needs some of these keys: " + choices);
        for (Map.Entry<String, Node> entry : entries.entrySet()) {
            if (!known.contains(entry.getKey()))
                throw entry.getValue().error(what + " has no key '" + entry.getKey() + "'; it has " + choices);
        }
        return entries;
    }

    private static boolean isJson(String source) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(source)) {
            json.nextToken();
            json.skipChildren();
            return json.nextToken() == null;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private static Node parse(JsonFactory factory, String source, String origin) throws IOException {
        try (JsonParser parser = factory.createParser(source)) {
            if (parser.nextToken() == null)
                throw error(origin, 1, "the policy is empty; give it a rule, such as detect: all");
            Node root = read(parser, origin, lineOf(parser), 0);
            if (parser.nextToken() != null)
                throw error(origin, lineOf(parser), "a second policy starts here; join the two");
            return root;
        }
    }

    private static Node read(JsonParser parser, String origin, int line, int depth) throws IOException {
        if (depth > MAX_DEPTH) throw error(origin, line, "this is nested deeper than any rule");
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw error(origin, line, "a value that starts with * needs single quotes; aliases are not followed");
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY)
                items.add(read(parser, origin, lineOf(parser), depth + 1));
            return new Node(origin, line, null, items, null);
        }
        if (parser.currentToken() != JsonToken.START_OBJECT)
            return new Node(origin, line, parser.getText(), null, null);
        Map<String, Node> entries = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            int keyLine = lineOf(parser);
            parser.nextToken();
            if (entries.put(key, read(parser, origin, keyLine, depth + 1)) != null)
                throw error(origin, keyLine, key + " is given twice; join the two");
        }
        return new Node(origin, line, null, null, entries);
    }

    private static int lineOf(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    private static SieveException error(String origin, int line, String problem) {
        return new SieveException(SieveException.Kind.USAGE, origin + ", line " + line + ": " + problem);
    }
}
