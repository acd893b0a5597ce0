package dev.sieve.keys;

import static dev.sieve.keys.Tools.NO_PASSWORD;
import static dev.sieve.keys.Tools.certify;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevocationListTest {
    @TempDir
    Path dir;

    private Path file;
    private Authority authority;
    private Credentials ann;
    private Credentials bob;
    private RevocationList list;

    @BeforeEach
    void issue() throws Exception {
        file = dir.resolve("revoked.crl");
        authority = Authority.create(dir, List.of(), NO_PASSWORD);
        ann = Credentials.load(authority.issueClient("ann"));
        bob = Credentials.load(authority.issueClient("bob"));
        list = RevocationList.follow(file, ann);
    }

    @Test
    void changesApplyAtOnceAndOutliveTheFile() throws Exception {
        assertThat(list.objection(ann.chain())).isEmpty();
        authority.revoke("ann");
        assertThat(list.objection(ann.chain()).orElseThrow()).contains("'ann' is revoked");
        Files.delete(file);
        assertThat(list.objection(ann.chain())).isPresent();
        assertThat(list.objection(bob.chain())).isEmpty();
        assertThat(list.problem()).isEmpty();
    }

    @Test
    void aBadListAdmitsNobodyUntilMended() throws Exception {
        authority.revoke("ann");
        byte[] pem = Files.readAllBytes(file);
        byte[] der = Pem.parse(pem).get(0).der();
        byte[] forged = der.clone();
        forged[forged.length - 1] ^= 1;
        Authority.create(dir.resolve("other"), List.of(), NO_PASSWORD).revoke("client");
        byte[] foreign = Files.readAllBytes(dir.resolve("other/revoked.crl"));
        for (byte[] bad : List.of(
                new byte[0],
                Arrays.copyOf(pem, 100),
                Arrays.copyOf(der, 100),
                forged,
                foreign,
                new byte[(16 << 20) + 1])) {
            Files.write(file, bad);
            assertThat(list.objection(bob.chain()).orElseThrow())
                    .contains("admits nobody")
                    .doesNotContain(dir.toString());
            assertThat(list.problem().orElseThrow()).contains(file.toString());
            Files.delete(file);
            assertThat(list.objection(bob.chain())).isPresent();
            Files.write(file, der);
            assertThat(list.objection(bob.chain())).isEmpty();
            assertThat(list.objection(ann.chain())).isPresent();
            Files.delete(file);
            // Unless it is seen to be gone, the next file may have this one's inode, size and times.
            assertThat(list.problem()).isEmpty();
        }
        Files.createDirectory(file);
        assertThat(list.problem().orElseThrow()).contains("not a regular file");
    }

    @Test
    void anIntermediateMaySignButALeafMayNot() throws Exception {
        certify(dir, "root", "/CN=root", null, true);
        certify(dir, "mid", "/CN=mid", "root", true);
        certify(dir, "good", "/CN=good", "mid", false);
        certify(dir, "bad", "/CN=bad", "mid", false);
        Credentials root = pem("root");
        Credentials mid = pem("mid");
        List<X509Certificate> good =
                List.of(pem("good").chain().get(0), mid.chain().get(0));
        List<X509Certificate> bad =
                List.of(pem("bad").chain().get(0), mid.chain().get(0));

        Files.writeString(file, revocation(mid, pem("bad")));
        list = RevocationList.follow(file, root);
        assertThat(list.problem()).isPresent();
        assertThat(list.objection(good)).isEmpty();
        assertThat(list.objection(bad).orElseThrow()).contains("'bad' is revoked");

        Files.writeString(file, Files.readString(dir.resolve("mid.pem")), StandardOpenOption.APPEND);
        assertThat(list.problem()).isEmpty();

        Files.writeString(file, revocation(root, mid), StandardOpenOption.APPEND);
        assertThat(list.objection(good).orElseThrow()).contains("'mid' is revoked");

        Files.writeString(file, revocation(pem("bad"), pem("good")));
        assertThat(list.objection(bad).orElseThrow()).contains("admits nobody");
    }

    @Test
    void aRevokedIntermediateCannotBeHidden() throws Exception {
        certify(dir, "root", "/CN=root", null, true);
        for (String name : List.of("mid", "sound")) certify(dir, name, "/CN=" + name, "root", true);
        certify(dir, "low", "/CN=low", "mid", true);
        for (String ca : List.of("root", "mid", "low", "sound")) certify(dir, "of-" + ca, "/CN=of-" + ca, ca, false);
        Files.writeString(file, revocation(pem("root"), pem("mid")));
        for (String ca : List.of("low", "mid", "sound")) {
            Files.writeString(
                    dir.resolve("root.pem"), Files.readString(dir.resolve(ca + ".pem")), StandardOpenOption.APPEND);
        }
        list = RevocationList.follow(file, pem("of-root"));

        assertThat(list.objection(pem("of-mid").chain()).orElseThrow()).contains("is revoked");
        assertThat(list.objection(pem("of-low").chain()).orElseThrow()).contains("is revoked");
        assertThat(list.objection(pem("of-sound").chain())).isEmpty();
        assertThat(list.objection(pem("of-root").chain())).isEmpty();

        // A look-alike of the revoked intermediate, with its name and key and another serial number, leads nowhere.
        Tools.openssl(dir, "req -x509 -key mid.key -subj /CN=mid -out alike.pem");
        List<X509Certificate> disguised = List.of(
                pem("of-mid").chain().get(0),
                Credentials.authoritiesIn(dir.resolve("alike.pem")).get(0));
        assertThat(list.objection(disguised)).isPresent();
    }

    @Test
    void aTrustedIntermediateFallsWithItsIssuerOnlyIfThatIsKnown() throws Exception {
        certify(dir, "root", "/CN=root", null, true);
        certify(dir, "mid", "/CN=mid", "root", true);
        certify(dir, "low", "/CN=low", "mid", true);
        certify(dir, "me", "/CN=me", "low", false);
        Files.writeString(file, revocation(pem("root"), pem("mid")));
        List<X509Certificate> shown =
                List.of(pem("me").chain().get(0), pem("low").chain().get(0));
        assertThat(RevocationList.follow(file, pem("me")).objection(shown)).isPresent();

        Path trusted = dir.resolve("root.pem");
        Files.writeString(trusted, Files.readString(dir.resolve("low.pem")), StandardOpenOption.APPEND);
        assertThat(RevocationList.follow(file, pem("me")).objection(shown)).isEmpty();

        Files.writeString(trusted, Files.readString(dir.resolve("mid.pem")), StandardOpenOption.APPEND);
        assertThat(RevocationList.follow(file, pem("me")).objection(shown)).isPresent();
    }

    private Credentials pem(String name) throws Exception {
        return Credentials.fromPem(
                dir.resolve(name + ".pem"), dir.resolve(name + ".key"), dir.resolve("root.pem"), NO_PASSWORD);
    }

    private static String revocation(Credentials by, Credentials of) throws Exception {
        return Pem.of(Pem.CRL, new Signer(by.key(), by.chain().get(0)).revoke(List.of(), of.chain(), Instant.now()))
                .text();
    }
}
