package dev.sieve.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual. Its commands stand in indented blocks. */
public record Page(Path file, String text) {
    static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");
    private static final Pattern INDENTED = Pattern.compile("(?m)(?<=\\n\\n)(?:^ {4}.*\\n)+");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    static Page named(String name) throws IOException {
        Path file = PROJECT.resolve(name).normalize();
        return new Page(file, Files.readString(file));
    }

    public static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>();
        for (String folder : List.of(".", "docs", "bench", "keystores")) {
            try (Stream<Path> files = Files.list(PROJECT.resolve(folder)).sorted()) {
                for (Path file : files.toList()) {
                    if (file.toString().endsWith(".md")) pages.add(named(file.toString()));
                }
            }
        }
        return pages;
    }

    /** Returns the text from this heading to the next one. */
    Page section(String heading) {
        return Stream.of(text.split("(?m)^(?=##+ )", -1))
                .filter(part -> part.replaceFirst("^#+ ", "").startsWith(heading + "\n"))
                .map(part -> new Page(file, part))
                .findFirst()
                .orElseThrow(() -> new AssertionError(this + " has no section " + heading));
    }

    /** Returns the text before the second heading. */
    Page opening() {
        return new Page(file, text.split("(?m)^(?=##+ )", -1)[0]);
    }

    /** Returns the lines of all indented blocks. */
    public List<String> commands() {
        return blocks().flatMap(String::lines).toList();
    }

    /** Returns the lines of the first indented block that contains this text. */
    List<String> blockWith(String part) {
        return blocks().filter(block -> block.contains(part))
                .findFirst()
                .orElseThrow(() -> new AssertionError(this + " has no block with " + part))
                .lines()
                .toList();
    }

    /** A line that ends in a backslash is joined to the next. */
    private Stream<String> blocks() {
        return INDENTED.matcher(withoutFences())
                .results()
                .map(block -> block.group().replaceAll("\\\\\\n\\s*", "").replaceAll("(?m)^ {4}", ""));
    }

    List<String> fenced(String language) {
        return FENCED.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    List<String> links() {
        return LINK.matcher(prose().replaceAll("`[^`\\n]*`", ""))
                .results()
                .map(link -> link.group(1))
                .toList();
    }

    /** Returns the anchors that GitHub gives the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private String withoutFences() {
        return FENCED.matcher(text).replaceAll("");
    }

    private String prose() {
        return INDENTED.matcher(withoutFences()).replaceAll("");
    }

    @Override
    public String toString() {
        return PROJECT.relativize(file).toString();
    }
}
