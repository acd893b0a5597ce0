package dev.sieve.nightly;

import static dev.sieve.nightly.RsyncNightsTest.command;
import static dev.sieve.nightly.SystemTree.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A random tree with every kind of metadata is kept over several nights as real rsync keeps it under -aHAX. */
class SystemNightsTest {
    private static final int NIGHTS = 4;
    private static final List<String> NAMES = List.of("a", "b", "c", "d.log");

    /** Each acts on the name {@code $p}. It may use another name {@code $q}, a digit {@code $n} and the time {@code $t}. */
    private static final List<String> CHANGES = List.of(
            "rm -rf $p",
            "rm -rf $p; mkdir $p",
            "test -d $p -a ! -L $p || { rm -f $p; mkdir $p; }",
            "rm -rf $p; seq $t $((t + n * 900)) > $p; stamp",
            "rm -rf $p; seq $t $((t + 9)) > $p; stamp",
            "rm -rf $p; ln -s x$n/ $p; stamp",
            "rm -rf $p; mkfifo $p; stamp",
            "rm -rf $p; mknod $p c 240 $n; stamp",
            "test ! -d $q && ln -P $q link && { rm -rf $p; mv link $p; }",
            "test -f $q && ln $q link && { rm -rf $p; mv link $p; }",
            "test -f $p && echo $t >> $p && stamp",
            "test -f $p && sed -i 1i$t $p && stamp",
            "stamp",
            "chown -h $n:$((t % 3)) $p",
            "test ! -L $p && chmod $n$((t % 8))5$n $p",
            "test ! -L $p && setfacl -m u:$n:rw,g:$((t % 3)):r $p",
            "test -d $p && setfacl -d -m u:$n:rx $p",
            "test ! -L $p && setfacl -b $p",
            "setfattr -h -n user.k$((n % 2)) -v $t $p",
            "setfattr -h -x user.k$((n % 2)) $p",
            "setfattr -h -n trusted.k -v $n $p");

    @RegisterExtension
    final Rig rig = new Rig();

    private long seconds = 1_700_000_000;

    @Test
    void mirrorsAndSnapshotsAgreeWithRsync() throws Exception {
        SystemTree.assumeTools();
        Site recording = Site.open(rig, server -> server.allowGet(true).allowDelete(true));
        Site applying =
                Site.open(rig, server -> server.allowGet(true).allowDelete(true).allowOwners(true));
        for (int seed = 0; seed < Integer.getInteger("sieve.rsync.rounds", 4); seed++) {
            boolean applies = seed % 2 == 1;
            runNights(seed, applies ? applying : recording, applies, seed % 4 < 2);
        }
    }

    private void runNights(int seed, Site site, boolean applies, boolean snapshots) throws Exception {
        Random random = new Random(seed);
        Path local = Files.createDirectory(rig.root().resolve("seed" + seed));
        Path source = Files.createDirectory(local.resolve("source"));
        Path rsynced = Files.createDirectory(local.resolve("rsync"));
        Path patterns = Files.writeString(local.resolve("skip.txt"), "/*/*.log\n");
        List<String> common = new ArrayList<>(List.of("-aHAX", "--delete", "--exclude-from=" + patterns));
        if (random.nextBoolean()) common.add("--numeric-ids");
        // Otherwise an excluded name would keep its folder from turning into a file.
        common.add("--delete-excluded");
        Files.createDirectory(rsynced.resolve("-1"));
        for (int night = 0; night < NIGHTS; night++) {
            for (int left = night == 0 ? 3 : 1; left > 0; left--) change(source, random);
            String today = (snapshots ? night : 0) + "/";
            List<String> flags = new ArrayList<>(common);
            if (snapshots) flags.add("--link-dest=../" + (night - 1));
            // Where a folder was a file last night, rsync fails to read that file's default ACL. A second run repairs
            // it.
            String rsync = "rsync " + String.join(" ", flags) + " ./ " + rsynced + "/" + today;
            sh(source, rsync + " || " + rsync);
            flags.add(random.nextBoolean() ? "--delta" : "--whole-file");
            site.ok(command("send", flags, source + "/", site.at(seed + "/" + today)));
            site.ok(command("get", flags, site.at(seed + "/" + today), local + "/got/" + today));

            String what = "seed " + seed + ", night " + night + ": " + flags;
            assertSame(rsynced.resolve(today), local.resolve("got/" + today), what);
            if (applies) assertSame(rsynced.resolve(today), rig.inbox().resolve(seed + "/" + today), what);
        }
        if (!snapshots) return;

        // No night may have changed an earlier one, at the server or here.
        for (int night = 0; night < NIGHTS; night++) {
            String what = "seed " + seed + ", snapshot " + night + " at the end";
            site.ok("get", "-aHAX", site.at(seed + "/" + night + "/"), local + "/again/" + night + "/");
            assertSame(rsynced.resolve("" + night), local.resolve("again/" + night), what);
            assertSame(rsynced.resolve("" + night), local.resolve("got/" + night), what);
        }
        String inodes = "find . -type f -size +0 -printf '%i\\n' | sort -u | wc -l";
        assertThat(Integer.parseInt(sh(rig.inbox().resolve("" + seed), inodes)))
                .as("the files that the snapshots of seed %d take", seed)
                .isLessThanOrEqualTo(Integer.parseInt(sh(rsynced, inodes)));
    }

    /** Asks in both directions, because rsync does not mind a hard link that only the copy has. */
    private static void assertSame(Path wanted, Path copy, String what) throws Exception {
        assertThat(sh(wanted, "rsync -aHAXnci --delete ./ " + copy + "/; rsync -aHAXnci " + copy + "/ ./"))
                .as(what)
                .isEmpty();
    }

    /** A change that does not fit what has the name fails, and does nothing. */
    private void change(Path source, Random random) throws Exception {
        StringBuilder script = new StringBuilder("set +e; stamp() { touch -h -c -d @$t $p; }\n");
        for (int left = 16; left > 0; left--) {
            script.append("p=%s q=%s n=%d t=%d; %s\n"
                    .formatted(
                            pick(source, random),
                            pick(source, random),
                            random.nextInt(8),
                            ++seconds,
                            CHANGES.get(random.nextInt(CHANGES.size()))));
        }
        // Rsync compares the times of folders in whole seconds, and the nights here are shorter than that.
        sh(source, script + "rm -f link; find . -type d -exec touch -d @$t {} +");
    }

    private static Path pick(Path source, Random random) {
        Path path = source;
        do {
            path = path.resolve(NAMES.get(random.nextInt(NAMES.size())));
        } while (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && random.nextInt(4) > 0);
        return source.relativize(path);
    }
}
