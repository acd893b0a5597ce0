package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.exceptionfactory.jagged.bech32.Bech32;
import dev.sieve.SieveException;
import dev.sieve.cli.Cli;
import dev.sieve.http.internal.edge.EdgeProtocol;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.vault.internal.age.Curve;
import dev.sieve.vault.internal.age.Secret;
import dev.sieve.vault.internal.age.Stanza;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.age.X25519Stanza;
import dev.sieve.vault.internal.share.Grant;
import dev.sieve.vault.internal.share.ViewerShare;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The arithmetic of split keys, read from the share files as the manual describes them. */
class GrantTest {
    private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, 32);

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theSharesAgreeWithTheWholeKeyOnThousandsOfKeys() {
        byte[] point = BASE_POINT;
        for (int seed = 0; seed < 2000; seed++) {
            byte[] s = Rig.randomBytes(seed, 32);
            if (seed < 2) Arrays.fill(s, (byte) -seed);
            Grant grant = Grant.of(X25519Identity.parse(
                    Bech32.getEncoder().encode("AGE-SECRET-KEY-", s).toString()));
            byte[] a = field(grant.edge().exposeText(), 0);
            byte[] b = field(grant.viewer().exposeText(), 0);
            byte[] whole = x25519(s, point);
            assertThat(x25519(b, x25519(a, point))).as("seed %d", seed).isEqualTo(whole);
            point = whole;
        }
    }

    @Test
    void onlyAMatchingPairOpensAStanza() throws IOException {
        X25519Identity key = X25519Identity.generate();
        Grant alice = Grant.of(key);
        Grant bob = Grant.of(key);
        byte[] a = field(alice.edge().exposeText(), 0);
        byte[] b = field(alice.viewer().exposeText(), 0);
        byte[] credential = field(alice.viewer().exposeText(), 1);
        Secret fileKey = Secret.random(16);
        Stanza wrapped = key.recipient().wrap(fileKey);
        X25519Stanza stanza = X25519Stanza.among(List.of(wrapped)).get(0);
        byte[] e = stanza.share();

        assertThat(stanza.unwrap(new Secret(x25519(b, x25519(a, e))), key.recipient())
                        .expose())
                .isEqualTo(fileKey.expose());
        Map.of(
                        "the edge alone", x25519(a, e),
                        "the edge with the credential that it sees", x25519(credential, x25519(a, e)),
                        "the viewer alone", x25519(b, e),
                        "another's edge share",
                                x25519(b, x25519(field(bob.edge().exposeText(), 0), e)),
                        "two viewers", x25519(b, x25519(field(bob.viewer().exposeText(), 0), e)),
                        "two edge shares", x25519(a, x25519(field(bob.edge().exposeText(), 0), e)))
                .forEach((who, secret) -> assertThat(stanza.unwrap(new Secret(secret), key.recipient()))
                        .as(who)
                        .isNull());
    }

    @Test
    void theEdgeHoldsOnlyAHashOfACredentialThatIsNotTheScalar() throws Exception {
        Grant grant = Grant.of(X25519Identity.generate());
        byte[] sent = Base64.getUrlDecoder()
                .decode(EdgeProtocol.authorization(grant.viewer()).replace("Bearer ", ""));
        assertThat(sent).isEqualTo(field(grant.viewer().exposeText(), 1));
        assertThat(sent).isNotEqualTo(field(grant.viewer().exposeText(), 0));
        assertThat(field(grant.edge().exposeText(), 1))
                .isEqualTo(MessageDigest.getInstance("SHA-256").digest(sent));
    }

    @Test
    void aGrantWritesTwoPrivateFilesOrNone() throws IOException {
        Owner owner = new Owner(rig);
        Path viewer = owner.grant("alice");
        Path edge = owner.shares.resolve("alice");
        for (Path share : List.of(viewer, edge)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(share)))
                    .isEqualTo("rw-------");
        }
        String before = Files.readString(edge) + Files.readString(viewer);
        Path fresh = rig.source().resolve("share");

        assertThat(refusedGrant(owner.key, edge, fresh)).contains("exists");
        assertThat(refusedGrant(owner.key, fresh, viewer)).contains("exists");
        assertThat(refusedGrant(owner.key, fresh, fresh)).contains("two files");
        assertThat(refusedGrant(owner.key, rig.root().resolve("absent/share"), fresh))
                .contains("cannot write");
        Files.writeString(
                owner.key,
                owner.identity.exposeText() + "\n" + X25519Identity.generate().exposeText());
        assertThat(refusedGrant(owner.key, fresh, rig.source().resolve("other")))
                .contains("one key");
        assertThat(Files.readString(edge) + Files.readString(viewer)).isEqualTo(before);
    }

    @Test
    void aShareReadsTheSameHoweverItWasSaved() throws IOException {
        String text = Grant.of(X25519Identity.generate()).viewer().exposeText();
        for (byte[] saved : List.of(
                ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(UTF_16),
                ("\n  " + text.strip().replace(" age1", "\t age1")).getBytes(UTF_8))) {
            assertThat(ViewerShare.read(Files.write(rig.root().resolve("share"), saved))
                            .exposeText())
                    .isEqualTo(text);
        }
    }

    @Test
    void aWrongFileIsNamedForWhatItIsAndNeverQuoted() throws IOException {
        X25519Identity key = X25519Identity.generate();
        Grant grant = Grant.of(key);
        String text = grant.viewer().exposeText();
        int middle = text.indexOf("V1-1") + 20;
        String typo = text.substring(0, middle) + (text.charAt(middle) == 'Q' ? 'P' : 'Q') + text.substring(middle + 1);
        for (Map.Entry<String, String> wrong : Map.of(
                        "an edge's share", grant.edge().exposeText(),
                        "a whole key", key.exposeText(),
                        "mistyped", typo,
                        "incomplete", text.substring(0, middle),
                        "not on its line", text.replace(" age1", "\nage1"),
                        "later version", text.replace("V1-", "V2-"),
                        "2 shares", text + text,
                        "holds no share", "# nothing\n")
                .entrySet()) {
            Path file = Files.writeString(rig.root().resolve("share"), wrong.getValue());
            assertThatThrownBy(() -> ViewerShare.read(file))
                    .isInstanceOf(SieveException.class)
                    .hasMessageContaining(wrong.getKey())
                    .message()
                    .doesNotContainPattern("[A-Z][A-Z0-9]{11}");
        }
    }

    private String refusedGrant(Path key, Path edge, Path viewer) {
        Finished refused = Cli.run(rig, "edge", "grant", "-i", key, "--edge-share", edge, "--viewer-share", viewer);
        assertThat(refused.exitCode()).isNotZero();
        assertThat(rig.source()).isEmptyDirectory();
        return refused.err();
    }

    private static byte[] field(String file, int index) {
        String share = file.substring(file.indexOf("SIEVE-")).split("\\s", -1)[0];
        return Arrays.copyOfRange(Bech32.getDecoder().decode(share).getData(), 32 * index, 32 * index + 32);
    }

    private static byte[] x25519(byte[] scalar, byte[] point) {
        return Curve.multiply(new Secret(scalar), point);
    }
}
