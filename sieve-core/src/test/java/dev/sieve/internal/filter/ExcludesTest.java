package dev.sieve.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExcludesTest {
    private static final List<String> FOLDERS = List.of("a", "b", "ab");
    private static final List<String> FILES = List.of("c", "1", "a.c", "ba", "é", "*", "]", "-", "a\\b", "A");
    private static final List<String> PIECES = List.of(
            "a",
            "a",
            "b",
            "c",
            ".",
            "/",
            "/",
            "/",
            "*",
            "*",
            "**",
            "***",
            "/***",
            "**/",
            "?",
            "é",
            "\\*",
            "\\b",
            "[ab]",
            "[!a]",
            "[^a-b]",
            "[]a]",
            "[a-]",
            "[c-a]",
            "[a/]",
            "[\\]]",
            "[[:digit:]]",
            "[![:lower:]]",
            "[[:punct:]A]",
            "[[:a]");

    @ParameterizedTest
    @CsvSource({
        "*.o, x/y.o, false, true", "/*.o, x/y.o, false, false", "tmp/, x/tmp, false, false", "tmp/, x/tmp, true, true",
        "a/b, x/a/b, false, true", "a/b, xa/b, false, false", "a/*, a/b/c, false, false", "a/**, x/a/b/c, false, true",
        "**/a, a, false, true", "a/**, a, true, false", "a/***, a, true, true", "a/***, a, false, false",
        "a\\b, a\\b, false, true", "a\\b*, ab, false, true", "a?b, a/b, false, false", "[!a-c], d, false, true"
    })
    void patternsMeanWhatTheManualSays(String pattern, String name, boolean folder, boolean excluded) {
        assertThat(Excludes.of(List.of(pattern)).matches(name, folder)).isEqualTo(excluded);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // A blow-up would heed no interrupt.
    void manyStarsDoNotBlowUp() {
        Excludes excludes = Excludes.of(List.of("*a".repeat(255) + "b", "**a".repeat(170) + "b"));
        assertThat(excludes.matches("a".repeat(4096), false)).isFalse();
        assertThat(excludes.matches("a".repeat(4096) + "b", false)).isTrue();
    }

    @Test
    void badPatternsAreExplained() {
        assertThat(Excludes.of(Collections.nCopies(256, "a".repeat(512))).patterns())
                .hasSize(256);
        assertRefused(Collections.nCopies(4097, "a"), "at most 4096");
        assertRefused(List.of("a".repeat(513)), "at most 512");
        assertRefused(List.of("a\n[b-"), "'a\\n[b-' has a [ without a ]");
        assertRefused(List.of("*\\"), "ends in a backslash");
        assertRefused(List.of("[[:nope:]]"), "unknown class");
        assertRefused(List.of("- "), "nothing after its sign");
    }

    @Test
    void agreesWithRsync(@TempDir Path root) throws Exception {
        fill(root, 2);
        Random random = new Random(3);
        for (int round = 0; round < Integer.getInteger("sieve.rsync.rounds", 150); round++) {
            List<String> patterns = new ArrayList<>();
            if (random.nextInt(4) == 0) patterns.add((random.nextBoolean() ? "+ " : "- ") + pattern(random));
            if (random.nextInt(20) == 0) patterns.add("!");
            patterns.add(pattern(random));
            patterns.add(pattern(random));
            assertThat(walk(root, "", Excludes.of(patterns)).stream().sorted().toList())
                    .as("%s", patterns)
                    .isEqualTo(rsync(root, patterns));
        }
    }

    private static void assertRefused(List<String> patterns, String words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Excludes.of(patterns))
                .withMessageContaining(words);
    }

    private static String pattern(Random random) {
        StringBuilder pattern = new StringBuilder();
        for (int left = 1 + random.nextInt(4); left > 0; left--)
            pattern.append(PIECES.get(random.nextInt(PIECES.size())));
        return pattern.toString();
    }

    private static void fill(Path dir, int depth) throws IOException {
        for (String file : FILES) Files.createFile(dir.resolve(file));
        if (depth == 0) return;
        for (String folder : FOLDERS) fill(Files.createDirectory(dir.resolve(folder)), depth - 1);
    }

    private static List<String> walk(Path dir, String prefix, Excludes excludes) throws IOException {
        List<String> kept = new ArrayList<>();
        try (Stream<Path> entries = Files.list(dir)) {
            for (Path entry : entries.toList()) {
                String name = prefix + entry.getFileName();
                if (excludes.matches(name, Files.isDirectory(entry))) continue;
                kept.add(name);
                if (Files.isDirectory(entry)) kept.addAll(walk(entry, name + "/", excludes));
            }
        }
        return kept;
    }

    private static List<String> rsync(Path root, List<String> patterns) throws Exception {
        List<String> command = new ArrayList<>(List.of("rsync", "-r8", "--list-only", root + "/"));
        for (String pattern : patterns) command.add("--exclude=" + pattern);
        Process rsync;
        try {
            rsync = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            return abort("rsync is not installed, so there is nothing to compare with");
        }
        String listing = new String(rsync.getInputStream().readAllBytes(), UTF_8);
        assertThat(rsync.waitFor()).as(listing).isZero();
        return listing.lines()
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .filter(name -> !name.equals("."))
                .sorted()
                .toList();
    }
}
