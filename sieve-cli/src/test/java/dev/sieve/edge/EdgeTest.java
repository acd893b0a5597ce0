package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.age.X25519Recipient;
import dev.sieve.vault.internal.file.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The real commands on both sides of an edge. */
class EdgeTest {
    private static final byte[] PLAIN = Rig.randomBytes(1, 300_000);

    @RegisterExtension
    final Rig rig = new Rig();

    private Owner owner;
    private Path alice;
    private Path stored;
    private Served edge;
    private String url;

    @BeforeEach
    void serve() throws Exception {
        owner = new Owner(rig);
        stored = owner.store("a.bin", PLAIN);
        alice = owner.grant("alice");
        edge = owner.serveEdge();
        url = edge.url() + "/a.bin";
    }

    @Test
    void filesOfEveryCipherAndSizeArriveThoughStoredAfterTheGrant() throws Exception {
        for (Suite suite : Suite.values()) {
            for (int size : new int[] {0, 1, 65_336, 65_536, 2_500_000}) {
                byte[] plain = Rig.randomBytes(size, size);
                String name = suite + "/" + size;
                owner.store(name, suite, plain);
                assertThat(owner.fetch(edge.url() + "/" + name, alice)).as(name).isEqualTo(plain);
            }
        }
        assertThat(edge.log()).isEmpty();
    }

    @Test
    void aNameMayBeTypedEscapedOrAsItIsStored() throws Exception {
        owner.store("été/50% a+b #1?.txt", PLAIN);
        for (String typed : List.of("été/50% a+b #1?.txt", "%C3%A9t%C3%A9/50%25%20a+b%20%231%3F.txt.age")) {
            assertThat(owner.fetch(edge.url() + "/" + typed, alice)).isEqualTo(PLAIN);
        }
        assertThat(owner.refusal(1, edge.url() + "/b.bin", alice)).contains("b.bin: the edge has no such file");
    }

    @Test
    void theFilePassesUntouchedWithItsTransformBesideIt() throws Exception {
        Wire wire = rig.own(new Wire(edge.port()));
        byte[] encrypted = Files.readAllBytes(stored);
        Wire.Answer whole = wire.get("/a.bin", Owner.authorization(alice));
        assertThat(whole.body()).isEqualTo(encrypted);
        assertThat(whole.headers().get("Sieve-Transform")).matches("[\\w-]{43}");

        Wire.Answer part = wire.get("/a.bin", Owner.authorization(alice), "Range: bytes=1000-1999");
        assertThat(part.body()).isEqualTo(Arrays.copyOfRange(encrypted, 1000, 2000));
        assertThat(wire.get("/a.bin", Owner.authorization(owner.grant("bob")))
                        .headers()
                        .get("Sieve-Transform"))
                .isNotEqualTo(whole.headers().get("Sieve-Transform"));
    }

    @Test
    void aReplacedFileGetsItsOwnTransform() throws Exception {
        assertThat(owner.fetch(url, alice)).isEqualTo(PLAIN);
        byte[] next = Rig.randomBytes(2, PLAIN.length);
        owner.store("a.bin", next);
        assertThat(owner.fetch(url, alice)).isEqualTo(next);
    }

    @Test
    void sharesComeAndGoAtTheNextRequestOfAKeptConnection() throws Exception {
        Wire wire = rig.own(new Wire(edge.port()));
        String asAlice = Owner.authorization(alice);
        Path share = owner.shares.resolve("alice");
        byte[] saved = Files.readAllBytes(share);
        assertThat(wire.get("/a.bin", asAlice).status()).isEqualTo(200);
        String asBob = Owner.authorization(owner.grant("bob"));
        assertThat(wire.get("/a.bin", asBob).status()).isEqualTo(200);

        Files.write(owner.shares.resolve("alice~"), saved);
        Files.delete(share);
        Wire.Answer refused = wire.get("/a.bin", asAlice);
        assertThat(refused.status()).isEqualTo(403);
        assertThat(refused.headers()).doesNotContainKey("Sieve-Transform");
        assertThat(owner.refusal(4, url, alice)).contains("403", "revoked");
        assertThat(wire.get("/a.bin", asBob).status()).isEqualTo(200);

        Files.write(share, saved);
        assertThat(wire.get("/a.bin", asAlice).status()).isEqualTo(200);

        // Overwritten in place, at the same size and time.
        FileTime time = Files.getLastModifiedTime(share);
        Files.setLastModifiedTime(Files.write(share, Files.readAllBytes(owner.shares.resolve("bob"))), time);
        assertThat(wire.get("/a.bin", asAlice).status()).isEqualTo(403);
        assertThat(edge.log()).contains("admit the same viewer");

        Files.move(owner.shares, rig.root().resolve("away"));
        assertThat(wire.get("/a.bin", asBob).status()).isEqualTo(403);
    }

    @Test
    void strangersLearnNothingOfWhatIsThere() throws Exception {
        Wire wire = rig.own(new Wire(edge.port()));
        for (String target : List.of("/", "/a.bin", "/absent")) {
            for (String header : List.of("X: y", "Authorization: Bearer", "Authorization: Bearer " + "A".repeat(43))) {
                assertThat(wire.get(target, header).status()).isEqualTo(403);
            }
        }
    }

    @Test
    void aViewersShareInTheEdgesFolderIsReportedOnceAndAdmitsNobody() throws Exception {
        Files.copy(alice, owner.shares.resolve("mistake"));
        Files.delete(owner.shares.resolve("alice"));
        owner.refusal(4, url, alice);
        owner.refusal(4, url, alice);
        assertThat(edge.log()).containsOnlyOnce("it is a viewer's share").doesNotContain("SHARE-V1");
    }

    @Test
    void aShareOfAnotherCollectionOpensNothing() throws Exception {
        assertThat(owner.refusal(4, url, new Owner(rig).grant("carol"))).contains("this share does not open it");
    }

    @Test
    void aFileMayHaveUpTo32Recipients() throws Exception {
        List<X25519Recipient> recipients = new ArrayList<>(
                Collections.nCopies(31, X25519Identity.generate().recipient()));
        recipients.add(owner.identity.recipient());
        Files.write(stored, Owner.encrypt(Suite.AGE, PLAIN, recipients));
        assertThat(owner.fetch(url, alice)).isEqualTo(PLAIN);
        recipients.add(owner.identity.recipient());
        Files.write(stored, Owner.encrypt(Suite.AGE, PLAIN, recipients));
        assertThat(owner.refusal(4, url, alice)).contains("over 32 recipients");
    }

    @Test
    void aStoredPointOfLowOrderIsNotTransformed() throws Exception {
        String file = Files.readString(stored, ISO_8859_1);
        for (String hex : List.of("00", "01", "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")) {
            String point = Base64.getEncoder()
                    .withoutPadding()
                    .encodeToString(Arrays.copyOf(HexFormat.of().parseHex(hex), 32));
            Files.writeString(
                    rig.inbox().resolve(hex), file.replaceFirst("X25519 \\S+", "X25519 " + point), ISO_8859_1);
            assertThat(owner.refusal(5, edge.url() + "/" + hex, alice)).contains("422", "low order");
        }
    }

    @Test
    void anAlteredFileGivesNoOutput() throws Exception {
        // Its small chunks make the diagnosis quick.
        Path file = owner.store("b.bin", Suite.AES_256_GCM, PLAIN);
        byte[] encrypted = Files.readAllBytes(file);
        for (int at : new int[] {150_000, encrypted.length - 1}) {
            byte[] altered = encrypted.clone();
            altered[at] ^= 1;
            Files.write(file, altered);
            assertThat(owner.refusal(5, edge.url() + "/b.bin", alice)).contains("b.bin: its content", "altered");
        }
        encrypted = Files.readAllBytes(stored);
        for (int length : new int[] {0, 100, 184 + 65_552, encrypted.length + 1}) {
            Files.write(stored, Arrays.copyOf(encrypted, length));
            assertThat(owner.refusal(5, url, alice)).containsAnyOf("truncated", "extended");
        }
    }

    @Test
    void noPathLeadsOutOfTheStoreAndNothingUnencryptedIsServed() throws Exception {
        Path outside = Files.copy(stored, rig.root().resolve("outside.age"));
        Files.createSymbolicLink(rig.inbox().resolve("link.age"), outside);
        Files.createSymbolicLink(rig.inbox().resolve("up"), rig.root());
        Wire wire = rig.own(new Wire(edge.port()));
        String asAlice = Owner.authorization(alice);
        for (String target : List.of(
                "/../outside.age",
                "/%2e%2e/outside",
                "/..%2foutside",
                "/" + outside,
                "/link",
                "/up/outside",
                "/a.bin%00",
                "/..")) {
            assertThat(wire.get(target, asAlice).status()).as(target).isEqualTo(404);
        }
        for (String folder : List.of("/../", "/up/", "//"))
            assertThat(wire.get(folder, asAlice).body()).isEmpty();
        assertThat(wire.get("/", asAlice).text()).matches("\\d+ \\d+ a.bin.age\n");

        Files.writeString(rig.inbox().resolve("notes"), "a secret left in the clear");
        Wire.Answer unencrypted = wire.get("/notes", asAlice);
        assertThat(unencrypted.status()).isEqualTo(422);
        assertThat(unencrypted.text()).doesNotContain("secret");
    }

    @Test
    void overTlsTheViewerChecksTheAuthorityAndTheName() throws Exception {
        Served secure = owner.serveEdge("--keys", rig.keystore("server"));
        String place = secure.url() + "/a.bin";
        byte[] authority =
                Credentials.load(rig.keystore("client")).trusted().get(0).getEncoded();
        Path ca = Files.writeString(
                rig.root().resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(authority)
                        + "\n-----END CERTIFICATE-----\n");
        assertThat(place).startsWith("https://");
        assertThat(owner.fetch(place, alice, "--ca", ca)).isEqualTo(PLAIN);
        assertThat(owner.fetch(place, alice, "--keys", rig.keystore("client"))).isEqualTo(PLAIN);

        Path others = rig.root().resolve("others");
        Authority.create(others, List.of(), new char[0]);
        assertThat(owner.refusal(4, place, alice)).contains("not signed by a CA that we trust", "--ca");
        assertThat(owner.refusal(4, place, alice, "--keys", others.resolve("client.p12")))
                .contains("not signed");
        assertThat(owner.refusal(4, place.replace("127.0.0.1", "another-name.test"), alice, "--ca", ca))
                .contains("does not name the host another-name.test");
        assertThat(owner.refusal(3, place.replace("https", "http"), alice)).contains("http or https");
        assertThat(owner.refusal(3, url.replace("http", "https"), alice, "--ca", ca))
                .contains("TLS");
    }

    @Test
    void neitherEndGoesBeyondLoopbackInTheClear() throws Exception {
        // The tests' hosts file leads this name to loopback, so even a broken guard would reach only our own edge.
        assertThat(owner.refusal(2, url.replace("127.0.0.1", "another-name.test"), alice))
                .contains("https://");
        Finished open = Cli.run(rig, "edge", "serve", rig.inbox(), "--shares", owner.shares, "--listen", "0.0.0.0:0");
        assertThat(open.exitCode()).isEqualTo(2);
        assertThat(open.err()).contains("needs TLS");
        Finished play = Cli.run(rig, "edge", "play", edge.url(), "--share", alice, "--listen", "0.0.0.0:0");
        assertThat(play.exitCode()).isEqualTo(2);
        assertThat(play.err()).contains("only on loopback");
    }

    @Test
    void theSharesOfTheFirstReleaseStillOpenItsFiles() throws Exception {
        Path fixture = Path.of(getClass().getResource("v1").toURI());
        Served old =
                Served.start(rig, "edge", "serve", fixture.resolve("store"), "--shares", fixture.resolve("shares"));
        for (Suite suite : Suite.values()) {
            assertThat(owner.fetch(old.url() + "/" + suite.cipherName(), fixture.resolve("viewer.share")))
                    .asString(UTF_8)
                    .isEqualTo("Every later release must open this.\n");
        }
        // A viewer or an edge of that release must go on understanding the other end.
        List<String> exchange = Files.readAllLines(fixture.resolve("exchange.txt"));
        assertThat(Owner.authorization(fixture.resolve("viewer.share"))).isEqualTo(exchange.get(0));
        assertThat(rig.own(new Wire(old.port()))
                        .get("/chacha20-poly1305", exchange.get(0))
                        .headers())
                .containsEntry("Sieve-Edge", "1")
                .containsEntry("Sieve-Transform", exchange.get(1).replace("Sieve-Transform: ", ""));
    }
}
