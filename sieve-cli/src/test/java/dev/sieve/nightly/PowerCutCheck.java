package dev.sieve.nightly;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Copies the image of an ext4 disk at random moments of a transfer, and mounts each copy as a machine would after a
 * power cut. It needs root and loop devices, so it runs only when it is named.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class PowerCutCheck {
    private static final int CUTS = Integer.getInteger("cuts", 60);
    private static final int FILES = 1500;

    /** There are two generations of the files, so with three folders each transfer replaces the other one. */
    private static final int FOLDERS = 3;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

    @Test
    void everyAcknowledgedFileIsWholeAfterACut() throws Exception {
        // The image lies on a file system of its own. Freezing that stops the device without flushing what is on it.
        Path outer = Files.createDirectory(rig.root().resolve("outer"));
        rig.own(mount(format(rig.root().resolve("outer.img"), "160M"), outer));
        Path image = format(outer.resolve("disk.img"), "96M");
        rig.own(mount(image, rig.inbox()));
        for (int i = 0; i < 2 * FILES; i++) rig.write(i / FILES + "/" + name(i % FILES), content(i / FILES, i % FILES));
        SieveClient client = rig.client(
                rig.serve(),
                choices -> choices.listener(new TransferListener() {
                    @Override
                    public void onFile(FileResult result) {
                        if (result.outcome() == FileResult.Outcome.STORED) acknowledged.add(result.path());
                    }
                }));
        SplittableRandom random = new SplittableRandom(Long.getLong("soak.seed", 1));
        int midway = 0;
        int unsyncedLost = 0;
        long checked = 0;
        long usualNanos = 1;

        for (int round = 0; round < CUTS; round++) {
            acknowledged.clear();
            Selection files = Selection.contentsOf(rig.source().resolve(String.valueOf(round % 2)));
            String folder = round % FOLDERS + "/";
            Future<Long> sending = Background.start(() -> {
                long start = System.nanoTime();
                assertThat(client.send(files, folder).files()).isEqualTo(FILES);
                return System.nanoTime() - start;
            });
            long waitNanos = random.nextLong(usualNanos);
            TimeUnit.NANOSECONDS.sleep(waitNanos);
            Files.writeString(rig.inbox().resolve("unsynced" + round), "this may be lost");
            Path copy = rig.root().resolve("copy.img");
            Set<String> promised;
            long frozenAt = System.nanoTime();
            Programs.run("fsfreeze", "--freeze", outer);
            try {
                Programs.run("cp", "--sparse=always", image, copy);
                promised = Set.copyOf(acknowledged);
            } finally {
                Programs.run("fsfreeze", "--unfreeze", outer);
            }
            long frozenNanos = System.nanoTime() - frozenAt;
            long tookNanos = sending.get();
            usualNanos = promised.size() == FILES
                    ? Math.min(tookNanos, waitNanos + 1)
                    : Math.max(usualNanos, tookNanos - frozenNanos);

            Path survivor = Files.createDirectories(rig.root().resolve("survivor"));
            try (AutoCloseable mounted = mount(copy, survivor)) {
                checked += check(survivor, round, promised);
                if (survivor.resolve("unsynced" + round).toFile().length() == 0) unsyncedLost++;
            }
            if (!promised.isEmpty() && promised.size() < FILES) midway++;
        }

        System.out.printf(
                Locale.ROOT,
                "power cut: %d cuts, %d of them between acknowledgements; %d acknowledged files were found whole;"
                        + " a file that was not synced was lost in %d cuts%n",
                CUTS,
                midway,
                checked,
                unsyncedLost);
        assertThat(midway).as("cuts that came between acknowledgements").isPositive();
        assertThat(unsyncedLost)
                .as("cuts that lost a file which was not synced")
                .isPositive();
    }

    /** Returns how many acknowledged files it has found. Any other file must be absent, or whole in one generation. */
    private static int check(Path disk, int round, Set<String> promised) throws IOException {
        int found = 0;
        for (int sent = Math.max(0, round - FOLDERS + 1); sent <= round; sent++) {
            for (int i = 0; i < FILES; i++) {
                Path file = disk.resolve(sent % FOLDERS + "/" + name(i));
                byte[] stored = Files.exists(file) ? Files.readAllBytes(file) : null;
                boolean isNew = Arrays.equals(stored, content(sent % 2, i));
                boolean isOld = Arrays.equals(stored, sent < FOLDERS ? null : content(1 - sent % 2, i));
                boolean mustBeNew = sent < round || promised.contains(name(i));
                assertThat(isNew || (isOld && !mustBeNew))
                        .as("cut %d: %s is whole (acknowledged: %s)", round, file, mustBeNew)
                        .isTrue();
                if (mustBeNew) found++;
            }
        }
        return found;
    }

    private static String name(int number) {
        return "d" + number / 100 + "/f" + number;
    }

    /** Most are small, so that they are committed in groups. The generations differ in size. */
    private static byte[] content(int generation, int number) {
        return Rig.randomBytes(2L * number + generation, generation + (number % 500 == 7 ? 1 << 20 : number * 5));
    }

    private static Path format(Path image, String size) throws Exception {
        assumeTrue(
                Programs.run("id", "-u").strip().equals("0") && Files.exists(Path.of("/dev/loop-control")),
                "it needs root and loop devices");
        Programs.run("mkfs.ext4", "-q", "-b", "4096", "-N", "8192", image, size);
        return image;
    }

    /** The loop device goes away with the mount. */
    private static AutoCloseable mount(Path image, Path folder) throws Exception {
        Process mounting = new ProcessBuilder("mount", "-o", "loop", image.toString(), folder.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(mounting.getInputStream().readAllBytes(), US_ASCII);
        boolean mounted = mounting.waitFor() == 0;
        if (folder.endsWith("outer")) assumeTrue(mounted, "cannot mount a loop device here: " + output);
        assertThat(mounted).as(output).isTrue();
        return () -> Programs.run("umount", folder);
    }
}
