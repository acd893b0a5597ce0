package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Lists of names with filters copy what real rsync copies. */
class RsyncListsTest {
    private static final List<String> PATTERNS = List.of(
            "*", "*/", "a", "b/", "/a", "/b/a", "a/b", "a/*", "b/**", "a/***", "**/b", "*.csv", "x.*", "b/*.log", "?");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sendAndGetAgreeWithRsyncOnRandomTrees() throws Exception {
        Site site = Site.open(rig);
        for (int seed = 0; seed < Integer.getInteger("sieve.rsync.rounds", 30); seed++) {
            Random random = new Random(seed);
            Path source = Files.createDirectories(rig.inbox().resolve(seed + "/source"));
            List<String> names = new ArrayList<>(List.of("."));
            fill(source, "", 3, random, names);
            List<String> listed = Stream.generate(() -> names.get(random.nextInt(names.size())))
                    .limit(1 + random.nextInt(7))
                    .toList();
            List<Object> flags = new ArrayList<>();
            flags.add("--files-from=" + Files.write(rig.root().resolve("list"), listed));
            if (random.nextBoolean()) flags.add("-r");
            for (int left = random.nextInt(4); left > 0; left--) {
                String sign = random.nextInt(3) == 0 ? "+ " : "";
                flags.add("--exclude=" + sign + PATTERNS.get(random.nextInt(PATTERNS.size())));
            }
            Path wanted = Files.createDirectory(source.resolveSibling("rsync"));
            Path sent = Files.createDirectory(source.resolveSibling("sent"));
            Path got = Files.createDirectory(source.resolveSibling("got"));

            Programs.run(command("rsync", flags, "-a", source + "/", wanted + "/"));
            exits(0, site.run(command("send", flags, source + "/", site.at(seed + "/sent/"))));
            exits(0, site.run(command("get", flags, site.at(seed + "/source/"), got + "/")));

            assertThat(Trees.names(sent)).as("send %s %s", listed, flags).isEqualTo(Trees.names(wanted));
            assertThat(Trees.names(got)).as("get %s %s", listed, flags).isEqualTo(Trees.names(wanted));
        }
    }

    /** Makes a tree, and gathers the ways in which a list could name its parts. */
    private static void fill(Path root, String prefix, int depth, Random random, List<String> names)
            throws IOException {
        for (String file : List.of("x.csv", "y.log")) {
            if (random.nextInt(4) == 0) continue;
            Files.writeString(root.resolve(prefix + file), file);
            names.add(prefix + file);
        }
        for (String folder : List.of("a", "b")) {
            if (depth == 0 || random.nextInt(4) == 0) continue;
            Files.createDirectory(root.resolve(prefix + folder));
            names.add(prefix + folder + List.of("", "", "/", "/.").get(random.nextInt(4)));
            fill(root, prefix + folder + "/", depth - 1, random, names);
        }
    }

    private static Object[] command(String name, List<Object> flags, Object... rest) {
        return Stream.of(List.of(name), flags, List.of(rest))
                .flatMap(List::stream)
                .toArray();
    }
}
