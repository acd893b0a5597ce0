package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The patterns that choose names. As in rsync, they count in the order in which they were given. */
final class FilterOptions {
    /** A pattern, or else a file of them. */
    private record Given(
            boolean includes, String pattern, @Nullable Path file) {}

    private final List<Given> given = new ArrayList<>();

    // Picocli calls each of these with all the option's values so far, and at first with none.

    @Option(
            names = "--exclude",
            paramLabel = "PATTERN",
            description = "Leave out what matches, as in rsync. Repeatable.")
    void exclude(List<String> all) {
        if (!all.isEmpty()) given.add(new Given(false, all.get(all.size() - 1), null));
    }

    @Option(
            names = "--include",
            paramLabel = "PATTERN",
            description = "Include what matches, even if a later pattern excludes it.")
    void include(List<String> all) {
        if (!all.isEmpty()) given.add(new Given(true, all.get(all.size() - 1), null));
    }

    @Option(
            names = "--exclude-from",
            paramLabel = "FILE",
            description = "Read exclude patterns from a file, one on each line.")
    void excludeFrom(List<Path> all) {
        if (!all.isEmpty()) given.add(new Given(false, "", all.get(all.size() - 1)));
    }

    @Option(
            names = "--include-from",
            paramLabel = "FILE",
            description = "Read include patterns from a file, one on each line.")
    void includeFrom(List<Path> all) {
        if (!all.isEmpty()) given.add(new Given(true, "", all.get(all.size() - 1)));
    }

    /** Returns them all as exclude patterns, in which a leading plus means the opposite. */
    List<String> patterns() throws SieveException {
        List<String> patterns = new ArrayList<>();
        for (Given each : given) {
            for (String pattern : each.file == null ? List.of(each.pattern) : read(each.file)) {
                boolean signed = pattern.matches("(?s)[+-] .*|!|");
                patterns.add(each.includes && !signed ? "+ " + pattern : pattern);
            }
        }
        return patterns;
    }

    /** Rsync takes a space at the end of a line for part of the pattern, and sends what was meant to be held back. */
    private static List<String> read(Path file) throws SieveException {
        List<String> patterns = readLines(file);
        for (String pattern : patterns) {
            if (pattern.endsWith(" ") || pattern.endsWith("\t")) {
                throw Usage.error(file + ": the pattern '" + pattern
                        + "' ends in a space or a tab; remove that, or put it in brackets if the name has it too");
            }
        }
        return patterns;
    }

    private static List<String> readLines(Path file) throws SieveException {
        try (InputStream in = Files.newInputStream(file.toString().equals("-") ? Path.of("/dev/stdin") : file)) {
            return NameList.readPatterns(in);
        } catch (SieveException e) {
            throw Usage.error(file + ": " + e.reason().replace("of files", "of patterns")
                    + "; give a text file in UTF-8, with one pattern on each line");
        } catch (IOException e) {
            throw Usage.error("cannot read the patterns in " + file + ": " + Causes.of(e) + "; check the name");
        }
    }
}
