package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tree that changes over several nights is mirrored as real rsync mirrors it under the same flags. */
class RsyncNightsTest {
    private static final List<String> NAMES = List.of("a", "b", "c.log", "d.csv");
    private static final List<String> PATTERNS = List.of("*.log", "b/", "/a/a", "a/*", "*/", "**/b/d.csv", "b/***");
    private static final int NIGHTS = 4;

    @RegisterExtension
    final Rig rig = new Rig();

    private long seconds = 1_700_000_000;

    @Test
    void sendAndGetAgreeWithRsync() throws Exception {
        Site site = Site.open(rig, server -> server.allowGet(true).allowDelete(true));
        for (int seed = 0; seed < Integer.getInteger("sieve.rsync.rounds", 8); seed++) {
            Random random = new Random(seed);
            Path source = Files.createDirectories(rig.inbox().resolve(seed + "/source"));
            Path wanted = Files.createDirectory(source.resolveSibling("rsync"));
            Path sent = Files.createDirectory(source.resolveSibling("sent"));
            Path got = Files.createDirectory(source.resolveSibling("got"));
            String slash = random.nextInt(3) == 0 ? "" : "/";
            List<String> flags = flags(random);
            for (int night = 0; night < NIGHTS; night++) {
                for (int left = night == 0 ? 25 : 8; left > 0; left--) change(source, random);
                settleFolders(source);

                Programs.run(command("rsync", flags, source + slash, wanted + "/"));
                List<String> ours = new ArrayList<>(flags);
                ours.add(random.nextBoolean() ? "--delta" : "--whole-file");
                Site.exits(0, site.run(command("send", ours, source + slash, site.at(seed + "/sent/"))));
                Site.exits(0, site.run(command("get", ours, site.at(seed + "/source" + slash), got + "/")));

                String what = "seed " + seed + ", night " + night + ": " + ours;
                assertThat(Trees.describe(sent)).as("send, %s", what).isEqualTo(Trees.describe(wanted));
                assertThat(Trees.describe(got)).as("get, %s", what).isEqualTo(Trees.describe(wanted));
            }
        }
    }

    private List<String> flags(Random random) throws IOException {
        List<String> flags = new ArrayList<>(List.of("-a", random.nextInt(3) == 0 ? "--delete-excluded" : "--delete"));
        for (int left = random.nextInt(4); left > 0; left--) {
            String pattern = PATTERNS.get(random.nextInt(PATTERNS.size()));
            Path file = Files.writeString(rig.root().resolve("patterns" + left), "# a comment\r\n" + pattern + "\r\n");
            flags.add(List.of("--exclude=" + pattern, "--include=" + pattern, "--exclude-from=" + file)
                    .get(random.nextInt(3)));
        }
        if (random.nextInt(4) == 0) flags.add("--update");
        if (random.nextInt(4) == 0) flags.add("--checksum");
        return flags;
    }

    private void change(Path source, Random random) throws Exception {
        Path path = source;
        do {
            path = path.resolve(NAMES.get(random.nextInt(NAMES.size())));
        } while (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && random.nextInt(6) > 0);
        int choice = random.nextInt(10);
        if (choice < 4 && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            if (choice == 0) Trees.chmod(path, 0600 | random.nextInt(0100));
            else Trees.writeAt(path, random.nextInt(30_000), Rig.randomBytes(random.nextLong(), 50));
            // Some files go back in time, which only --update takes for a reason to keep the copy.
            if (choice > 0)
                Files.setLastModifiedTime(
                        path, FileTime.fromMillis(1000 * (choice == 1 ? 3_000_000_000L - ++seconds : ++seconds)));
            return;
        }
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) Programs.run("rm", "-r", path);
        if (choice < 5) {
            Files.write(path, Rig.randomBytes(random.nextLong(), random.nextInt(40_000)));
            Files.setLastModifiedTime(path, FileTime.fromMillis(1000 * ++seconds));
        } else if (choice < 8) {
            Files.createDirectory(path);
        } else if (choice == 8) {
            Files.createSymbolicLink(path, Path.of(NAMES.get(random.nextInt(NAMES.size()))));
        }
    }

    /** Rsync compares the times of folders in whole seconds, and the nights here are shorter than that. */
    private void settleFolders(Path source) throws IOException {
        try (Stream<Path> all = Files.walk(source)) {
            for (Path folder : all.filter(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) Files.setLastModifiedTime(folder, FileTime.fromMillis(1000 * ++seconds));
        }
    }

    static Object[] command(String name, List<String> flags, String from, String to) {
        return Stream.of(List.of(name), flags, List.of(from, to))
                .flatMap(List::stream)
                .toArray();
    }
}
