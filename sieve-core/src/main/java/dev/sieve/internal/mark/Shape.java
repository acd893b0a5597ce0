package dev.sieve.internal.mark;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The format that a document's view keeps.
 *
 * @param columns how many columns a table has, or 0 if its first row is to say
 */
public record Shape(Format format, char delimiter, int columns) {
    public static final Shape PLAIN = new Shape(Format.PLAIN, ' ', 0);
    public static final Shape JSON = new Shape(Format.JSON, ' ', 0);
    public static final Shape XML = new Shape(Format.XML, ' ', 0);

    /** What may part a table's columns. */
    public static final String DELIMITERS = ",;\t|";

    private static final Pattern OPENS_JSON = Pattern.compile("\\s*(\\{\\s*\"|\\[\\s*[{\\[\"])");

    /** What a text is. */
    public enum Format {
        CSV("csv", "tsv", "tab", "psv"),
        JSON("json", "jsonl", "ndjson", "geojson"),
        XML("xml", "xsd", "svg"),
        PLAIN();

        private final String extensions;

        Format(String... extensions) {
            this.extensions = " " + String.join(" ", extensions) + " ";
        }

        public static Format ofName(String name) {
            String extension = extensionOf(name);
            for (Format format : values()) {
                if (!extension.isEmpty() && format.extensions.contains(" " + extension + " ")) return format;
            }
            return PLAIN;
        }

        public static String extensionOf(String name) {
            return name.contains(".")
                    ? name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)
                    : "";
        }
    }

    /** Goes by a document's name, and otherwise by how it opens. */
    static Shape guess(String name, String opening) {
        return switch (Format.ofName(name)) {
            case CSV -> new Shape(Format.CSV, delimiterOf(Format.extensionOf(name), opening), 0);
            case JSON -> JSON;
            case XML -> XML;
            case PLAIN -> OPENS_JSON.matcher(opening).lookingAt() ? JSON : opening.startsWith("<?xml ") ? XML : PLAIN;
        };
    }

    /** Takes the commonest delimiter outside quotes in the first row that has any. */
    private static char delimiterOf(String extension, String opening) {
        if (!extension.equals("csv")) return extension.equals("psv") ? '|' : '\t';
        int[] counts = new int[DELIMITERS.length()];
        int best = 0;
        boolean quoted = false;
        for (int i = 0; i < opening.length(); i++) {
            char c = opening.charAt(i);
            quoted ^= c == '"';
            if (!quoted && (c == '\n' || c == '\r') && counts[best] > 0) break;
            int found = quoted ? -1 : DELIMITERS.indexOf(c);
            if (found >= 0 && ++counts[found] > counts[best]) best = found;
        }
        return DELIMITERS.charAt(best);
    }
}
