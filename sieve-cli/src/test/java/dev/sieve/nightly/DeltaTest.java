package dev.sieve.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Files that the other end has an old copy of travel as changes. */
class DeltaTest {
    private static final int SIZE = 3 << 20;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Random random = new Random(1);

    @Test
    void insertionsAndChangesInPlaceAreBothCheapInEitherDirection() throws Exception {
        Site site = Site.open(rig);
        byte[] old = bytes(SIZE);
        Path file = Files.write(rig.write("a", ""), old);
        Path restored = rig.root().resolve("restored");
        assertThat(Site.total(site.sendAll("--delta"), "bytes")).isEqualTo(SIZE);
        site.ok("get", site.at("a"), restored);

        ByteBuffer changed = ByteBuffer.allocate(SIZE + 7 - 50_000);
        changed.put(old, 0, 1000).put(bytes(7)).put(old, 1000, 2_000_000).put(old, 2_051_000, SIZE - 2_051_000);
        Files.write(file, changed.array());
        Trees.writeAt(file, 1_500_000, bytes(100));

        assertThat(Site.total(site.sendAll("--delta"), "bytes")).isBetween(107L, 40_000L);
        Trees.assertSame(rig.inbox().resolve("a"), file);
        assertThat(Site.total(site.run("get", "--delta", "--json", site.at("a"), restored), "bytes"))
                .isBetween(107L, 40_000L);
        Trees.assertSame(restored, file);
    }

    @Test
    void aSlowLinkChoosesChangesUnlessSomethingMayGoClearOrTheOperatorSaysNo() throws Exception {
        Site site = Site.open(rig);
        Path file = Files.writeString(rig.write("a", ""), HexFormat.of().formatHex(bytes(SIZE / 2)));
        Site.exits(0, site.sendAll());

        assertThat(sentAfterAChange(site, file, "bytes", "--bwlimit=100M")).isLessThan(20_000);
        assertThat(sentAfterAChange(site, file, "bytes", "--bwlimit=100M", "--whole-file"))
                .isEqualTo(SIZE);
        assertThat(sentAfterAChange(site, file, "plainBytes", "--bwlimit=100M", "--public"))
                .isEqualTo(SIZE);
        assertThat(sentAfterAChange(site, file, "plainBytes", "--public", "--delta"))
                .isZero();
        assertThat(site.sendAll("--marked", "--delta").err()).contains("go wholly over TLS");
    }

    @Test
    void anInterruptedDeltaResumesAndStaysADelta() throws Exception {
        Site site = Site.open(rig);
        byte[] old = bytes(SIZE);
        Path file = rig.write("a", old);
        Site.exits(0, site.sendAll());
        Files.write(
                file,
                ByteBuffer.allocate(3 * SIZE).put(bytes(2 * SIZE)).put(old).array());
        Gate gate = rig.own(new Gate(site, true, 5 << 20));
        FutureTask<Finished> first =
                new FutureTask<>(() -> site.through(gate.relay()).sendAll("--delta"));
        new Thread(first).start();
        Trees.awaitPartial(rig.inbox(), 4 << 20);
        gate.cut();
        Site.exits(3, first.get());
        assertThat(rig.inbox().resolve("a")).hasBinaryContent(old);

        assertThat(Site.total(site.sendAll("--delta"), "bytes")).isLessThan((2 << 20) + 50_000);
        Trees.assertSame(rig.inbox().resolve("a"), file);
    }

    @Test
    void holesStayHoles() throws Exception {
        Site site = Site.open(rig);
        Path file = rig.write("a", "");
        Trees.writeAt(file, 1L << 30, bytes(200_000));
        Site.exits(0, site.sendAll());
        Trees.writeAt(file, 1 << 20, bytes(10));
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(open.length() + (1 << 20));
        }

        assertThat(Site.total(site.sendAll("--delta"), "bytes")).isLessThan(100_000);

        assertThat(Site.total(site.sendAll("--checksum"), "unchanged")).isEqualTo(1);
        assertThat(Programs.run("du", "-m", rig.inbox().resolve("a"))).startsWith("1\t");
    }

    @Test
    void secureFramesAreCompressedOnlyOnRequestAndNeverWithPublicText() throws Exception {
        Site site = Site.open(rig);
        Path file = rig.write("a", "for all to see <$S>hush<$E>\n".repeat(40_000));

        assertThat(onTheWire(site, file, "--compress")).isGreaterThan(1_000_000);
        assertThat(onTheWire(site, file, "--compress-secure")).isLessThan(100_000);
        assertThat(onTheWire(site, file, "--compress-secure", "--marked", "--plain-channels=0"))
                .isGreaterThan(1_000_000);
    }

    private long onTheWire(Site site, Path file, Object... flags) throws Exception {
        AtomicLong bytes = new AtomicLong();
        Relay relay = rig.own(Relay.counting(site.port(), bytes));
        Site.exits(0, site.through(relay).sendAll(flags));
        Trees.assertSame(rig.inbox().resolve("a"), file);
        Files.delete(rig.inbox().resolve("a"));
        return bytes.get();
    }

    private long sentAfterAChange(Site site, Path file, String field, Object... flags) throws Exception {
        Trees.writeAt(file, random.nextInt(SIZE - 8), "changed".getBytes(UTF_8));
        long bytes = Site.total(site.sendAll(flags), field);
        Trees.assertSame(rig.inbox().resolve("a"), file);
        return bytes;
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
