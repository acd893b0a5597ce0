package dev.sieve.policy.internal.format;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parts of JSONPath and XPath that pick by name alone. Anything else is refused, never guessed at. */
public final class PathSyntax {
    private static final Pattern JSON_STEP = Pattern.compile(
            "(?<dots>\\.{0,2})(?:(?<name>[^.\\[\\]()?]+)|\\[\\s*(?:'(?<single>[^']*)'|\"(?<double>[^\"]*)\"|(?<any>\\*?)|(?<index>\\d+))\\s*])");
    private static final Pattern XML_STEP = Pattern.compile(
            "(?<slashes>/{0,2})(?<at>@?)(?:[\\p{L}\\p{N}_.-]+:)?(?<name>\\*|[\\p{L}_][\\p{L}\\p{N}_.-]*)");

    /**
     * One step down.
     *
     * @param name in lower case, with @ before an attribute's; or null for any
     * @param anyDepth whether other steps may come before it
     * @param attribute whether it picks attributes and not elements
     */
    record Step(@Nullable String name, boolean anyDepth, boolean attribute) {}

    private PathSyntax() {}

    /** Throws IllegalArgumentException, with the cause, unless the path can be used. */
    public static void check(String path, boolean xml, boolean listsPublic) {
        steps(path, xml, listsPublic);
    }

    /** Returns the last name that a secret path spells out, or nothing if it has none. */
    static String lastName(String path, boolean xml) {
        String last = "";
        for (Step step : steps(path, xml, false)) {
            String name = step.name();
            if (name != null) last = step.attribute() ? name.substring(1) : name;
        }
        return last;
    }

    static List<Step> steps(String path, boolean xml, boolean listsPublic) {
        return xml ? xml(path.strip()) : json(path.strip(), listsPublic);
    }

    private static List<Step> json(String path, boolean listsPublic) {
        if (!path.startsWith("$")) throw new IllegalArgumentException("it must start with $, as in $.name or $..name");
        List<Step> steps = new ArrayList<>();
        Matcher step = JSON_STEP.matcher(path);
        for (int at = 1; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()
                    || (step.group("name") != null && step.group("dots").isEmpty())) {
                throw new IllegalArgumentException("only .name, ..name, ['name'], .* and [*] are understood");
            }
            if (step.group("index") != null && listsPublic)
                throw new IllegalArgumentException("one element of an array cannot be made public; use [*]");
            String name = Stream.of("name", "single", "double")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            boolean any = name == null || "*".equals(step.group("name"));
            steps.add(new Step(
                    any ? null : requireNonNull(name).toLowerCase(Locale.ROOT),
                    step.group("dots").length() == 2,
                    false));
        }
        return steps;
    }

    private static List<Step> xml(String path) {
        List<Step> steps = new ArrayList<>();
        Matcher step = XML_STEP.matcher(path);
        boolean attribute = false;
        for (int at = 0; at < path.length() || at == 0; at = step.end()) {
            if (attribute
                    || !step.region(at, path.length()).lookingAt()
                    || (at > 0 && step.group("slashes").isEmpty())) {
                throw new IllegalArgumentException("only name, a/b, a//b, /root/a, * and a final @name are understood");
            }
            attribute = !step.group("at").isEmpty();
            String name = step.group("name").equals("*")
                    ? null
                    : step.group("at") + step.group("name").toLowerCase(Locale.ROOT);
            steps.add(new Step(name, step.group("slashes").length() != 1, attribute));
        }
        return steps;
    }
}
