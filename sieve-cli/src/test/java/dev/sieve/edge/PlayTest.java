package dev.sieve.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.BackendContract;
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.internal.store.Backend;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.stores.internal.MongoBackend;
import dev.sieve.vault.internal.file.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlayTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Owner owner;
    private Path alice;
    private Served edge;

    @BeforeEach
    void serve() throws Exception {
        owner = new Owner(rig);
        alice = owner.grant("alice");
        edge = owner.serveEdge();
    }

    @Test
    void ffmpegPlaysADashStreamToItsLastFrame() throws Exception {
        Media.ffmpeg(
                rig.source(),
                "-f lavfi -i testsrc2=duration=6:size=320x180:rate=10 -c:v libx264 -preset ultrafast -g 10"
                        + " -f dash -seg_duration 1 film.mpd");
        List<String> files = Rig.filesIn(rig.source());
        assertThat(files).hasSizeGreaterThan(6);
        for (String name : files)
            owner.store("film/" + name, Files.readAllBytes(rig.source().resolve(name)));
        Served play = Served.start(rig, "edge", "play", edge.url(), "--share", alice);

        String played = Media.ffmpeg(rig.source(), "-i " + play.url() + "/film/film.mpd -f framecrc -");
        assertThat(played.lines().filter(line -> line.startsWith("0,"))).hasSize(60);
        assertThat(played)
                .isEqualTo(Media.ffmpeg(rig.source(), "-i " + rig.source().resolve("film.mpd") + " -f framecrc -"));
    }

    @Test
    void randomRangesEqualThePlaintextUntilTheViewerIsRevoked() throws Exception {
        byte[] plain = Rig.randomBytes(3, 700_000);
        owner.store("a.bin", Suite.AES_256_GCM, plain);
        Served play = Served.start(rig, "edge", "play", edge.url(), "--share", alice);
        Wire wire = rig.own(new Wire(play.port()));
        Random random = new Random(3);
        for (int i = 0; i < 25; i++) {
            int first = random.nextInt(i % 2 == 0 ? 70_000 : plain.length);
            int last = first + random.nextInt(plain.length - first);
            assertThat(wire.get(play.root() + "/a.bin", "Range: bytes=" + first + "-" + last)
                            .body())
                    .isEqualTo(Arrays.copyOfRange(plain, first, last + 1));
        }
        assertThat(wire.get(play.root() + "/b.bin").status()).isEqualTo(404);

        Files.delete(owner.shares.resolve("alice"));
        assertThat(wire.get(play.root() + "/a.bin").status()).isEqualTo(403);
        assertThat(play.log()).contains("a.bin", "revoked");
        Finished again = Cli.run(rig, "edge", "play", edge.url(), "--share", alice);
        assertThat(again.exitCode()).isEqualTo(4);
        assertThat(again.out()).isEmpty();
    }

    @Test
    void aDatabaseIsServedAsAFolderIs() throws Exception {
        String database = Mongod.shared().newDatabase();
        byte[] plain = Rig.randomBytes(4, 900_000);
        try (Backend store = MongoBackend.open(database, true)) {
            BackendContract.store(
                    store, OnExists.REPLACE, "in/a.bin.age", Files.readAllBytes(owner.store("a.bin", plain)));
        }
        Served grid = Served.start(rig, "edge", "serve", database, "--shares", owner.shares);
        assertThat(owner.fetch(grid.url() + "/in/a.bin", alice)).isEqualTo(plain);
        for (Served player : List.of(
                Served.start(rig, "edge", "play", grid.url(), "--share", alice),
                Served.start(rig, "vault", "serve", database, "-i", owner.key))) {
            Wire wire = rig.own(new Wire(player.port()));
            assertThat(wire.get(player.root() + "/").text()).contains(">in/a.bin<");
            assertThat(wire.get(player.root() + "/in/a.bin", "Range: bytes=200001-800000")
                            .body())
                    .isEqualTo(Arrays.copyOfRange(plain, 200_001, 800_001));
        }
    }

    @Test
    void aFolderOfTheEdgeIsListedAndPlayedAlone() throws Exception {
        for (String name : List.of("film", "film/a b.txt", "films/other.txt")) owner.store(name, new byte[] {7});
        Served play = Served.start(rig, "edge", "play", edge.url() + "/film/", "--share", alice);
        Wire wire = rig.own(new Wire(play.port()));
        assertThat(wire.get(play.root() + "/").text()).containsOnlyOnce("href").contains("\"./a%20b.txt\">a b.txt<");
        assertThat(wire.get(play.root() + "/a%20b.txt").body()).containsExactly(7);
        assertThat(Cli.run(rig, "edge", "play", edge.url() + "/film/a b.txt", "--share", alice)
                        .err())
                .contains("no folder");
    }
}
