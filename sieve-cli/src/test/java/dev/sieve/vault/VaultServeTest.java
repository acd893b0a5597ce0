package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.edge.Owner;
import dev.sieve.edge.Wire;
import dev.sieve.edge.Wire.Answer;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VaultServeTest {
    private static final byte[] PLAIN = Rig.randomBytes(1, 1_000_000);

    @RegisterExtension
    final Rig rig = new Rig();

    private Owner owner;
    private Path stored;
    private Served vault;
    private Wire wire;
    private String film;

    @BeforeEach
    void serve() throws Exception {
        owner = new Owner(rig);
        stored = owner.store("film.mp4", PLAIN);
        vault = owner.serveVault();
        wire = rig.own(new Wire(vault.port()));
        film = vault.root() + "/film.mp4";
    }

    @Test
    void randomRangesOfEveryCipherEqualThePlaintext() throws IOException {
        Random random = new Random(1);
        for (Suite suite : Suite.values()) {
            owner.store(suite.name(), suite, PLAIN);
            for (int i = 0; i < 60; i++) {
                int first = i % 2 == 0
                        ? random.nextInt(PLAIN.length)
                        : random.nextInt(1, 15) * 65_536 + random.nextInt(-1, 2);
                int last = Math.min(PLAIN.length - 1, first + random.nextInt(1 << random.nextInt(20)));
                assertRange(vault.root() + "/" + suite, first + "-" + last, first, last);
            }
        }
        assertThat(vault.log()).isEmpty();
    }

    @Test
    void rangesFollowRfc9110() throws IOException {
        assertRange(film, "0-0", 0, 0);
        assertRange(film, "999990-", 999_990, 999_999);
        assertRange(film, "-10", 999_990, 999_999);
        assertRange(film, "-2000000", 0, 999_999);
        assertRange(film, "999999-" + "9".repeat(30), 999_999, 999_999);
        for (String unsatisfiable : List.of("1000000-", "-0", "9".repeat(30) + "-")) {
            Answer answer = wire.get(film, "Range: bytes=" + unsatisfiable);
            assertThat(answer.status()).isEqualTo(416);
            assertThat(answer.headers()).containsEntry("Content-Range", "bytes */1000000");
        }
        for (String ignored : List.of("bytes=5-1", "bytes=0-1,5-6", "bytes=-", "bytes=a-b", "lines=1-2")) {
            Answer answer = wire.get(film, "Range: " + ignored);
            assertThat(answer.status()).isEqualTo(200);
            assertThat(answer.body()).isEqualTo(PLAIN);
        }
        wire.ask("HEAD", film, "Range: bytes=0-0");
        assertThat(wire.head().headers())
                .containsEntry("Content-Length", "1000000")
                .containsEntry("Accept-Ranges", "bytes");

        owner.store("film.mp4", new byte[0]);
        assertThat(wire.get(film).headers()).containsEntry("Content-Length", "0");
        assertThat(wire.get(film, "Range: bytes=0-").status()).isEqualTo(416);
        assertThat(wire.get(film, "Range: bytes=-1").status()).isEqualTo(200);
    }

    @Test
    void conditionsKeepTwoVersionsApart() throws IOException {
        Answer first = wire.get(film, "Range: bytes=0-9");
        String tag = first.headers().get("ETag");
        String range = "Range: bytes=10-19";
        assertThat(wire.get(film, range, "If-Range: " + tag).status()).isEqualTo(206);
        assertThat(wire.get(film, range, "If-Match: \"x\", " + tag).status()).isEqualTo(206);
        assertThat(wire.get(film, range, "If-Match: W/" + tag).status()).isEqualTo(412);
        assertThat(wire.get(film, "If-None-Match: W/" + tag).status()).isEqualTo(304);
        assertThat(wire.get(film, "If-Unmodified-Since: Mon, 01 Jan 2001 00:00:00 GMT")
                        .status())
                .isEqualTo(412);

        byte[] next = Rig.randomBytes(2, PLAIN.length);
        FileTime time = Files.getLastModifiedTime(stored);
        Files.setLastModifiedTime(owner.store("film.mp4", next), time);
        assertThat(wire.get(film, range, "If-Range: " + tag).body()).isEqualTo(next);
        assertThat(wire.get(film, range, "If-Range: " + first.headers().get("Last-Modified"))
                        .body())
                .isEqualTo(next);
        assertThat(wire.get(film, range, "If-Match: " + tag).status()).isEqualTo(412);
    }

    @Test
    void aNameMeansTheNewerOfTwoCiphersAndStoredNamesWorkToo() throws IOException {
        Path other = owner.store("film.mp4", Suite.AES_256_GCM, new byte[] {1});
        Files.setLastModifiedTime(stored, FileTime.fromMillis(1000));
        assertThat(wire.get(film).body()).containsExactly(1);
        assertThat(wire.get(film + ".age").headers())
                .containsEntry("Content-Type", "video/mp4")
                .containsEntry("Content-Length", "1000000");
        Files.setLastModifiedTime(other, FileTime.fromMillis(0));
        assertThat(wire.get(film).body()).isEqualTo(PLAIN);
    }

    @Test
    void onlyVerifiedChunksAreReleased() throws IOException {
        byte[] encrypted = Files.readAllBytes(stored);
        encrypted[500_000] ^= 1;
        Files.write(stored, encrypted);
        assertRange(film, "600000-700000", 600_000, 700_000);
        Answer damaged = wire.get(film, "Range: bytes=490000-");
        assertThat(damaged.status()).isEqualTo(500);
        assertThat(damaged.text()).contains("altered");

        byte[] start = wire.get(film).body();
        assertThat(start.length).isBetween(1, 7 * 65_536);
        assertThat(PLAIN).startsWith(start);
        assertThat(vault.log())
                .contains("film.mp4: its content")
                .doesNotContain(vault.root().substring(1));
    }

    @Test
    void noSizeIsStatedForATruncatedFileAndAnotherKeyIsNamed() throws IOException {
        Files.write(stored, Arrays.copyOf(Files.readAllBytes(stored), 184 + 2 * 65_552));
        Answer cut = wire.get(film, "Range: bytes=0-0");
        assertThat(cut.status()).isEqualTo(500);
        assertThat(cut.text()).contains("truncated");
        new Owner(rig).store("film.mp4", PLAIN);
        Answer foreign = wire.get(film);
        assertThat(foreign.status()).isEqualTo(403);
        assertThat(foreign.text()).contains("wrong key");
    }

    @Test
    void onlyThePrintedPathAndLocalHostsAreAnswered() throws Exception {
        assertThat(vault.url()).matches("http://127\\.0\\.0\\.1:\\d+/[0-9a-f]{32}");
        assertThat(owner.serveVault().root()).isNotEqualTo(vault.root());
        Files.copy(stored, rig.root().resolve("outside.age"));
        String root = vault.root();
        for (String target : List.of(
                "/",
                "/film.mp4",
                root.substring(0, 32),
                root + "xfilm.mp4",
                root + "/../outside",
                root + "/%2e%2e%2foutside")) {
            Answer answer = wire.get(target);
            assertThat(answer.status()).as(target).isEqualTo(404);
            assertThat(answer.text()).doesNotContain(root);
        }
        for (String host : List.of("localhost:1", "LOCALHOST", "127.0.0.1:8080", "[::1]:80", "[::1]")) {
            assertThat(wire.get(root + "/", "Host: " + host).status()).as(host).isEqualTo(200);
        }
        for (String host : List.of("another-name.test", "localhost.test:80", "127.0.0.1.test", "")) {
            assertThat(wire.get(film, "Host: " + host).status()).as(host).isEqualTo(403);
        }
        assertThat(rig.own(new Wire(vault.port()))
                        .get(film, "Host: localhost:1,a.test")
                        .status())
                .isEqualTo(400);
        Finished open = Cli.run(rig, "vault", "serve", rig.inbox(), "-i", owner.key, "--listen", "0.0.0.0:0");
        assertThat(open.exitCode()).isEqualTo(2);
        assertThat(open.err()).contains("needs TLS");
    }

    @Test
    void nothingIsCachedAndNoFileCanRunAsAPage() throws IOException {
        assertThat(wire.get(film).headers())
                .containsEntry("Cache-Control", "no-store")
                .containsEntry("X-Content-Type-Options", "nosniff")
                .containsEntry("Referrer-Policy", "no-referrer")
                .containsEntry("Content-Disposition", "inline");
        for (String name : List.of("a.html", "a.SVG", "a.xml", "a.mpd", "a.pdf", "a")) {
            owner.store(name, new byte[] {'<'});
            Answer answer = wire.get(vault.root() + "/" + name);
            assertThat(answer.headers()).containsEntry("Content-Disposition", "attachment");
            assertThat(answer.headers().get("Content-Type")).isIn("application/octet-stream", "application/dash+xml");
            assertThat(answer.headers().get("Content-Security-Policy")).startsWith("default-src 'none'");
        }
    }

    @Test
    void theIndexLinksEveryFileAndKeepsNamesAsText() throws IOException {
        owner.store("a/<b>&\"é+\n.txt", new byte[] {7});
        for (int i = 0; i < 500; i++) Files.createFile(rig.inbox().resolve("z" + (1000 + i)));
        assertThat(wire.get(vault.root()).headers()).containsEntry("Location", vault.root() + "/");
        String link = "a/%3Cb%3E%26%22%C3%A9%2B%0A.txt";
        assertThat(wire.get(vault.root() + "/").text())
                .contains("\"./" + link + "\">a/&lt;b>&amp;\"é+\\n.txt</a>", ">film.mp4<", "\"?after=z1497\"")
                .doesNotContain("z1498");
        assertThat(wire.get(vault.root() + "/?after=z1497").text())
                .contains("z1498", "z1499")
                .doesNotContain("z1497", "More");
        assertThat(wire.get(vault.root() + "/" + link).body()).containsExactly(7);
    }

    private void assertRange(String target, String range, int first, int last) throws IOException {
        Answer answer = wire.get(target, "Range: bytes=" + range);
        assertThat(answer.status()).as(range).isEqualTo(206);
        assertThat(answer.headers()).containsEntry("Content-Range", "bytes " + first + "-" + last + "/" + PLAIN.length);
        assertThat(answer.body()).as(range).isEqualTo(Arrays.copyOfRange(PLAIN, first, last + 1));
    }
}
