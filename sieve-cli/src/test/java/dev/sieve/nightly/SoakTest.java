package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.OnExists;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Faults and load on loopback. {@code -Dsoak=full} runs the full form, and {@code -Dsoak.seed=N} another course. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class SoakTest {
    private static final boolean FULL = "full".equals(System.getProperty("soak"));
    private static final long SEED = Long.getLong("soak.seed", 1);

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void faults() throws Exception {
        SplittableRandom random = new SplittableRandom(SEED);
        Site steady = Site.open(rig, server -> server.allowGet(true).allowDelete(true));
        List<FaultRound.Fault> course = new ArrayList<>();
        for (int i = 0; i < (FULL ? 40 : 1); i++) {
            course.addAll(List.of(FaultRound.Fault.KILL_CLIENT, FaultRound.Fault.KILL_SERVER));
            course.addAll(Collections.nCopies(3, FaultRound.Fault.CUT));
        }
        Collections.shuffle(course, new Random(SEED));

        int acknowledged = 0;
        for (int round = 0; round < course.size(); round++) {
            try {
                acknowledged += new FaultRound(steady, "round" + round, random.split()).run(course.get(round));
            } catch (AssertionError e) {
                throw new AssertionError("seed " + SEED + ", round " + round + ", " + course.get(round), e);
            }
        }

        print(
                "%d transfers broken off, %d by SIGKILL; %d files acknowledged before the fault, none lost",
                course.size(), course.size() - Collections.frequency(course, FaultRound.Fault.CUT), acknowledged);
        if (FULL)
            assertThat(acknowledged)
                    .as("the faults came too early to show anything")
                    .isPositive();
    }

    @Test
    void manyClients() throws Exception {
        int clients = FULL ? 200 : 20;
        CountDownLatch connected = new CountDownLatch(clients);
        int port = Site.open(
                        rig,
                        server -> server.maxSessions(clients)
                                .onExists(OnExists.VERSION)
                                .listener(new ServerListener() {
                                    @Override
                                    public void onSessionStart(Client client) {
                                        connected.countDown();
                                        try {
                                            connected.await(); // So that all are at work at once.
                                        } catch (InterruptedException e) {
                                            Thread.currentThread().interrupt();
                                        }
                                    }
                                }))
                .port();
        rig.own(() -> {
            while (connected.getCount() > 0) connected.countDown();
        });
        Set<String> contested = new HashSet<>();
        for (int i = 0; i < clients; i++) {
            for (int size : new int[] {0, 5000, 600_000})
                rig.write(i + "/own" + i + "/" + size, Rig.randomBytes(SEED + i, size));
            String content = "from " + i + ".".repeat(i);
            rig.write(i + "/contested", content);
            contested.add(content);
        }

        long start = System.nanoTime();
        List<Future<TransferReport>> reports = new ArrayList<>();
        for (int i = 0; i < clients; i++) {
            Marking marking = i % 2 == 0 ? Marking.secureOnly() : Marking.allPublic();
            SieveClient client = rig.client(port, choices -> choices.marking(marking));
            Selection files = Selection.contentsOf(rig.source().resolve(String.valueOf(i)));
            reports.add(Background.start(() -> client.send(files, "")));
        }
        for (Future<TransferReport> report : reports)
            assertThat(report.get().files()).isEqualTo(4);
        print("%d clients at once in %.1f s", clients, (System.nanoTime() - start) / 1e9);

        for (int i = 0; i < clients; i++) {
            assertThat(Trees.describe(rig.inbox().resolve("own" + i)))
                    .isEqualTo(Trees.describe(rig.source().resolve(i + "/own" + i)));
            assertThat(contested.remove(
                            Files.readString(rig.inbox().resolve(i == 0 ? "contested" : "contested.~" + i + "~"))))
                    .isTrue();
        }
        assertThat(Rig.filesIn(rig.inbox())).hasSize(4 * clients);
    }

    @Test
    void manySessions() throws Exception {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "there is no /proc");
        // A heap that is touched from the start leaves only native memory to move the resident size.
        SieveProcess server = Site.serve(
                Programs.prefix("env", "JAVA_TOOL_OPTIONS=-Xms256m -XX:+AlwaysPreTouch"),
                rig,
                "--allow-get",
                "--audit-log",
                rig.root().resolve("audit"));
        Site site = new Site(rig, server.port());
        long pid = server.process().pid();
        int sessions = FULL ? 1000 : 40;

        runSessions(site, sessions / 5);
        Footprint before = Footprint.of(pid);
        runSessions(site, sessions);
        Rig.await(
                "descriptors fall back to " + before.descriptors(),
                () -> Footprint.descriptors(pid) <= before.descriptors());
        Footprint after = Footprint.of(pid);

        print("before %d sessions: %s; after: %s", sessions, before, after);
        assertThat(after.liveHeapKib() - before.liveHeapKib()).isLessThan(1024);
        assertThat(after.residentKib() - before.residentKib()).isLessThan(48 * 1024);
    }

    @Test
    void manyFiles() throws Exception {
        List<String> limit = Programs.prefix("prlimit", "--nofile=256:256");
        Site site = new Site(rig, Site.serve(limit, rig).port());
        int written = 0;
        for (int count : FULL ? List.of(25_000, 50_000, 100_000) : List.of(2000)) {
            for (; written < count; written++) rig.write(smallFile(written), "file " + written);

            Finished sent = site.start(limit, "send", "--json", rig.source() + "/", site.at(count + "/"))
                    .finish();

            assertThat(total(sent, "files")).isEqualTo(count);
            long millis = total(sent, "responseMs");
            print("%d files under 256 descriptors in %.1f s, %d us each", count, millis / 1e3, 1000 * millis / count);
            for (int i = 0; i < count; i++) {
                assertThat(Files.readString(rig.inbox().resolve(count + "/" + smallFile(i))))
                        .isEqualTo("file " + i);
            }
        }
    }

    /** The two trees are made directly, since sending them is what {@link #manyFiles} shows. */
    @Test
    void manyDeletions() throws Exception {
        List<String> heap = Programs.prefix("env", "_JAVA_OPTIONS=-Xmx128m");
        Site site = new Site(rig, Site.serve(heap, rig, "--allow-delete").port());
        int written = 0;
        for (int count : FULL ? List.of(250_000, 1_000_000) : List.of(3000)) {
            Path mirror = rig.inbox().resolve("mirror");
            for (int i = 0; i < count; i++) {
                Path copy = mirror.resolve(smallFile(i));
                if (i % 100 < 2) Files.createDirectories(copy.getParent());
                if (i % 4 >= 2) Files.createFile(copy);
                else
                    Files.copy(
                            i < written
                                    ? rig.source().resolve(smallFile(i))
                                    : Files.setLastModifiedTime(rig.write(smallFile(i), ""), FileTime.fromMillis(0)),
                            copy,
                            StandardCopyOption.COPY_ATTRIBUTES);
            }
            written = count;

            long start = System.nanoTime();
            Finished mirrored = site.start(heap, "send", "--delete", "--stats", rig.source() + "/", site.at("mirror/"))
                    .finish();
            long mirroredNanos = System.nanoTime();
            assertThat(exits(0, mirrored).out())
                    .contains("Number of deleted files: " + count / 2 + "\n", count / 2 + " skipped");
            exits(0, site.start(heap, "rm", "-r", site.at("mirror")).finish());
            assertThat(mirror).doesNotExist();
            print(
                    "%d names mirrored and half deleted in %.1f s, and the rest removed in %.1f s",
                    count, (mirroredNanos - start) / 1e9, (System.nanoTime() - mirroredNanos) / 1e9);
        }
    }

    /** Half lie in one huge folder, and half in folders of 50. */
    private static String smallFile(int number) {
        return (number % 2 == 0 ? "flat" : "d" + number / 100) + "/f" + number;
    }

    /** Each has a new connection and TLS handshake. They store, get, are refused, and are cut off, in turn. */
    private void runSessions(Site site, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Path file = rig.write("f", Rig.randomBytes(SEED + i, 300_000 + i));
            switch (i % 4) {
                case 0 -> exits(0, site.sendAll("--public", "--secure-channels=2"));
                case 1 -> site.ok("get", site.at("f"), file);
                case 2 -> exits(4, site.run("send", file, site.at("../f")));
                default -> {
                    try (Gate gate = new Gate(site, true, 280_000)) {
                        Future<Finished> sending = Background.start(
                                () -> site.through(gate.relay()).sendAll());
                        Rig.await("the gate shuts", () -> gate.isShut() || sending.isDone());
                        gate.cut();
                        exits(3, sending.get());
                    }
                }
            }
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static void print(String format, Object... figures) {
        System.out.println("soak: " + String.format(Locale.ROOT, format, figures));
    }
}
