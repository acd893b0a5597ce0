package dev.sieve.internal.store;

import static dev.sieve.BackendContract.METADATA;
import static dev.sieve.BackendContract.arrive;
import static dev.sieve.BackendContract.seeded;
import static dev.sieve.BackendContract.store;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.internal.store.Backend.Committed;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingsTest {
    private static final String COMPOSED = "\u00e9";
    private static final String DECOMPOSED = "e\u0301";

    @TempDir
    Path dir;

    private boolean listable = true;

    /** Returns a view of a file system that keeps a name's first spelling and finds it under any equal one. */
    private Backend view(UnaryOperator<String> fold) {
        return InterceptedRoot.view(dir, call -> {
            if (call.method().equals("mayIgnoreCase")) return true;
            if (call.is(Directory.class, "read") && !listable) throw new AccessDeniedException(".");
            for (int i = 0; i < call.arguments().length; i++) {
                if (!(call.arguments()[i] instanceof String name)) continue;
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(call.folder())) {
                    for (Path entry : entries) {
                        String spelled = Names.last(RawPaths.text(entry));
                        if (fold.apply(spelled).equals(fold.apply(name))) call.arguments()[i] = spelled;
                    }
                }
            }
            return call.real().call();
        });
    }

    private Backend ignoringCase() {
        return view(name -> name.toLowerCase(Locale.ROOT));
    }

    private static Committed adopt(Backend view, String name) throws IOException {
        return view.commit(List.of(view.adopt(name, requireNonNull(view.stat(name)), METADATA)), OnExists.REPLACE)
                .get(0);
    }

    @ParameterizedTest
    @CsvSource({"a.jpg, A.JPG", "Dir/1, dir/1", COMPOSED + ", " + DECOMPOSED, "name, name."})
    void theSecondSpellingFailsInTheSameBatchOrALaterOne(String first, String second) throws IOException {
        try (Backend view = view(name -> Normalizer.normalize(name, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\b\\.$", ""))) {
            List<Upload> both = List.of(arrive(view, first, seeded(1)), arrive(view, second, seeded(2)));
            List<Committed> results = view.commit(both, OnExists.REPLACE);
            assertThat(results.get(0)).isEqualTo(Committed.PLACED);
            assertThat(results.get(1).failure()).hasMessageContaining("rename one of them");
            for (OnExists rule : OnExists.values())
                assertThat(store(view, rule, second, seeded(2)).failure()).isNotNull();
            assertThat(adopt(view, second).failure()).isNotNull();

            assertThat(dir.resolve(RawPaths.of(first))).hasBinaryContent(seeded(1));
            assertThat(store(view, OnExists.REPLACE, first, seeded(3))).isEqualTo(Committed.PLACED);
        }
    }

    @Test
    void aFileIsAdoptedOnlyAsTheDiskSpellsIt() throws IOException {
        Files.write(dir.resolve("a"), seeded(1));
        try (Backend view = ignoringCase()) {
            assertThat(adopt(view, "A").failure()).isNotNull();
            assertThat(adopt(view, "a")).isEqualTo(Committed.PLACED);
            assertThat(store(view, OnExists.REPLACE, "A", seeded(2)).failure()).isNotNull();
        }
        assertThat(dir.resolve("a")).hasBinaryContent(seeded(1));
    }

    @Test
    void namesThatTheFileSystemTellsApartAreStoredNightAfterNight() throws IOException {
        for (int night = 1; night <= 2; night++) {
            try (Backend view = ignoringCase()) {
                for (String name : List.of(COMPOSED, DECOMPOSED, "Dir/a", "Dir/b")) {
                    assertThat(store(view, OnExists.REPLACE, name, seeded(night)))
                            .isEqualTo(Committed.PLACED);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"a.jpg, A.JPG, true", "Dir/1, dir/1, true", "Dir/1, dir/2, true", "a.jpg, A.JPG, false"})
    void theSecondSpellingFailsInALaterRequest(String first, String second, boolean canList) throws IOException {
        listable = canList;
        try (Backend view = ignoringCase()) {
            assertThat(store(view, OnExists.REPLACE, first, seeded(1))).isEqualTo(Committed.PLACED);
        }
        try (Backend view = ignoringCase()) {
            assertThat(store(view, OnExists.REPLACE, second, seeded(2)).failure())
                    .hasMessageContaining("rename one of them");
        }
        assertThat(dir.resolve(first)).hasBinaryContent(seeded(1));
    }

    @Test
    void aDropFolderThatTellsNamesApartHasItsFilesReplaced() throws IOException {
        listable = false;
        Files.write(dir.resolve("a"), seeded(1));
        try (Backend view = view(name -> name)) {
            assertThat(store(view, OnExists.REPLACE, "a", seeded(2))).isEqualTo(Committed.PLACED);
        }
    }

    @Test
    void hardLinksWhoseNamesAreAlikeStillWork() throws IOException {
        Files.createLink(dir.resolve("A"), Files.createFile(dir.resolve("a")));
        try (Backend view = view(name -> name)) {
            assertThat(List.of(adopt(view, "a"), adopt(view, "A"))).containsOnly(Committed.PLACED);
        }
    }

    @Test
    void theTableAgreesWithAMapAlsoOnceItLiesInAFile() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        long[] firsts = random.longs(30_000).map(hash -> hash | 1).toArray();
        Map<Long, Set<Long>> expected = new HashMap<>();
        HashPairs pairs = new HashPairs();
        for (int i = 0; i < 100_000; i++) {
            long first = firsts[random.nextInt(firsts.length)];
            long second = 1L + random.nextInt(4);
            pairs.makeRoom();
            pairs.add(first, second);
            expected.computeIfAbsent(first, same -> new HashSet<>()).add(second);
        }
        for (long first : firsts) assertThat(pairs.get(first)).isEqualTo(expected.getOrDefault(first, Set.of()));
    }
}
