package dev.sieve.policy.internal.file;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.TextFiles;
import dev.sieve.policy.internal.Rules;
import dev.sieve.policy.internal.document.DocumentRules;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.Detector;
import dev.sieve.policy.internal.find.Patterns;
import dev.sieve.policy.internal.format.Format;
import dev.sieve.policy.internal.format.Header;
import dev.sieve.policy.internal.format.PathSyntax;
import dev.sieve.policy.internal.format.Selection;
import dev.sieve.policy.internal.format.StructureRules;
import dev.sieve.policy.internal.text.Limits;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a policy's text into rules. Whatever it does not understand is an error, since a rule passed over is a leak. */
public final class PolicyReader {
    public static final int MAX_BYTES = Limits.MIB;

    private static final int MAX_PATTERNS = 100;
    private static final int MAX_SCANS = 32;
    private static final List<String> KEYS =
            List.of("detect", "keywords", "patterns", "prose", "csv", "json", "xml", "documents", "others");

    private PolicyReader() {}

    /**
     * Reads a policy.
     *
     * @param origin what to call it in a message
     * @param folder where the names of keyword files start
     */
    public static Rules read(String text, String origin, Path folder) throws SieveException {
        Node root = Node.parse(text, origin);
        Map<String, Node> keys = root.keys("a policy", KEYS);
        Node keywords = keys.get("keywords");
        StringBuilder sources = new StringBuilder(text);
        ContentRules content = new ContentRules(
                detectors(keys.get("detect")),
                keywords == null ? List.of() : KeywordReader.read(keywords, folder, sources),
                patterns(keys.get("patterns")),
                chooses(keys, "prose", "true", "false"));
        Map<Format, List<Selection>> selections = new HashMap<>();
        for (Format format : List.of(Format.CSV, Format.JSON, Format.XML)) {
            Node node = keys.get(format.word());
            if (node != null) selections.put(format, selections(node, format));
        }
        if (content.isEmpty() && selections.isEmpty())
            throw root.error("the policy has no rule that marks anything; add one, such as detect: all");
        boolean othersSecret = chooses(keys, "others", "secret", "scan");
        if (othersSecret && selections.isEmpty())
            throw root.error("others: secret needs a csv, json or xml rule beside it");
        Node documents = keys.get("documents");
        Map<String, Node> kinds =
                documents == null ? Map.of() : documents.keys("documents", List.of("images", "attachments"));
        return new Rules(
                content,
                new StructureRules(Map.copyOf(selections), othersSecret),
                new DocumentRules(
                        content,
                        chooses(kinds, "images", "public", "secret"),
                        chooses(kinds, "attachments", "public", "secret")),
                Rules.digestOf(sources.toString()));
    }

    /** Reads a policy or a list of keywords. An exception's message gives the cause, without the file's name. */
    public static String text(Path file, int maxBytes) throws IOException {
        byte[] bytes = TextFiles.readUpTo(file, maxBytes + 1);
        if (bytes.length > maxBytes) throw new IOException("it is larger than " + Limits.inWords(maxBytes));
        try {
            String text = new EncodedText(bytes).decodeStrictly().toString();
            if (text.chars().noneMatch(c -> c < '\t')) return text;
        } catch (CharacterCodingException e) {
            // A keyword that is read in the wrong code page would match nothing, and so hide nothing.
        }
        throw new IOException("it is not text in UTF-8; save it as UTF-8");
    }

    private static boolean chooses(Map<String, Node> keys, String key, String choice, String usual)
            throws SieveException {
        Node node = keys.get(key);
        if (node == null) return false;
        String word = node.word(key).toLowerCase(Locale.ROOT);
        if (!word.equals(choice) && !word.equals(usual))
            throw node.error(key + " is either " + choice + " or " + usual);
        return word.equals(choice);
    }

    private static Set<Detector> detectors(@Nullable Node node) throws SieveException {
        Set<Detector> detectors = EnumSet.noneOf(Detector.class);
        if (node == null) return detectors;
        for (Node item : node.list("detect")) {
            String name = item.word("detect").strip().toLowerCase(Locale.ROOT).replace('_', '-');
            Set<Detector> named = Detector.named(name);
            if (named.isEmpty()) {
                throw item.error("there is no detector '" + name
                        + "'; use all, pii, secrets, or a list such as [email, card] of "
                        + Stream.of(Detector.values()).map(Detector::rule).collect(Collectors.joining(", ")));
            }
            detectors.addAll(named);
        }
        return detectors;
    }

    private static List<Patterns> patterns(@Nullable Node node) throws SieveException {
        List<Patterns> patterns = new ArrayList<>();
        if (node == null) return patterns;
        for (Node item : node.list("patterns")) {
            if (patterns.size() == MAX_PATTERNS)
                throw item.error("there are more than " + MAX_PATTERNS + " patterns; use keywords for lists of words");
            try {
                patterns.add(new Patterns(item.word("patterns"), "pattern:" + (patterns.size() + 1)));
            } catch (IllegalArgumentException e) {
                throw item.error("pattern " + (patterns.size() + 1) + " cannot be used: " + e.getMessage());
            }
        }
        return patterns;
    }

    private static List<Selection> selections(Node node, Format format) throws SieveException {
        List<Selection> selections = new ArrayList<>();
        for (Node item : node.list(format.word())) {
            if (!selections.isEmpty()
                    && selections.get(selections.size() - 1).files().patterns().isEmpty()) {
                throw item.error(
                        "this rule would never apply, since the one before it takes every file; give that one files");
            }
            Map<String, Node> keys = item.keys(format.word(), List.of("public", "secret", "detect", "files"));
            boolean listsPublic = keys.containsKey("public");
            Node listed = keys.get(listsPublic ? "public" : "secret");
            if (listed == null || (listsPublic && keys.containsKey("secret")))
                throw item.error(format.word() + " needs either public or secret; give exactly one");
            List<String> names = new ArrayList<>();
            // A draft lists nothing as public until a person has chosen.
            if (!listsPublic || !listed.isEmpty()) {
                for (Node name : listed.list(listsPublic ? "public" : "secret"))
                    names.add(name(name, name.word(format.word()), format, listsPublic));
            }
            selections.add(new Selection(
                    files(keys.get("files")),
                    listsPublic,
                    List.copyOf(names),
                    scans(keys.get("detect"), format),
                    false));
        }
        return List.copyOf(selections);
    }

    private static Map<String, ContentRules> scans(@Nullable Node node, Format format) throws SieveException {
        if (node == null) return Map.of();
        Map<String, Node> entries = node.entries();
        String example = format == Format.JSON ? "'$.note'" : "note";
        if (entries == null || entries.isEmpty()) {
            throw node.error(
                    "here detect says which detectors to run where; write detect: {" + example + ": [email, card]}");
        }
        if (entries.size() > MAX_SCANS)
            throw node.error("detect names more than " + MAX_SCANS + " places; use a detect for the whole policy");
        Map<String, ContentRules> scans = new LinkedHashMap<>();
        for (Map.Entry<String, Node> entry : entries.entrySet()) {
            scans.put(
                    name(entry.getValue(), entry.getKey(), format, false),
                    ContentRules.of(detectors(entry.getValue())));
        }
        return scans;
    }

    private static String name(Node node, String name, Format format, boolean listsPublic) throws SieveException {
        try {
            if (format != Format.CSV) PathSyntax.check(name, format == Format.XML, listsPublic);
        } catch (IllegalArgumentException e) {
            throw node.error("the path " + name + " cannot be used: " + e.getMessage());
        }
        if (Header.plain(name).isEmpty()) throw node.error("a column needs a name with more than spaces and hyphens");
        return name;
    }

    private static Excludes files(@Nullable Node node) throws SieveException {
        if (node == null) return Excludes.of(List.of());
        List<String> globs = new ArrayList<>();
        for (Node glob : node.list("files")) {
            if (glob.word("files").contains("/"))
                throw glob.error("files matches a name without its folder; drop the folder");
            globs.add(glob.word("files").toLowerCase(Locale.ROOT));
        }
        try {
            return Excludes.of(globs);
        } catch (IllegalArgumentException e) {
            throw node.error("files: " + e.getMessage());
        }
    }
}
