package dev.sieve.keys;

import static dev.sieve.keys.Tools.NO_PASSWORD;
import static dev.sieve.keys.Tools.assertUsage;
import static dev.sieve.keys.Tools.certify;
import static dev.sieve.keys.Tools.openssl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.SieveException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    private static final char[] PASSWORD = "pw".toCharArray();

    @TempDir
    Path dir;

    @Test
    void theWrongKeystoreNamesTheRightOne() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        load("client.p12").checkUsableAs(false);
        load("server.p12").checkUsableAs(true);
        assertUsage(() -> load("server.p12").checkUsableAs(false), "a server's certificate", "use client.p12");
        assertUsage(() -> load("client.p12").checkUsableAs(true), "a client's certificate", "use server.p12");
        assertUsage(() -> load("ca.p12").checkUsableAs(false), "authority", "use client.p12");
        assertThat(load("client.p12")).hasToString("client (" + dir.resolve("client.p12") + ")");
    }

    @Test
    void anOutOfDateCertificateShowsBothTimes() throws Exception {
        Instant from = Instant.parse("2020-01-01T00:00:00Z");
        Instant to = Instant.parse("2021-01-01T00:00:00Z");
        Credentials old = Credentials.load(Authority.create(dir, List.of(), NO_PASSWORD)
                .withValidity(from, to)
                .issueClient("old"));
        SieveException late = assertThrows(SieveException.class, () -> old.checkValid(to.plusSeconds(1)));
        assertThat(late.kind()).isEqualTo(SieveException.Kind.REFUSED);
        assertThat(late).hasMessageContainingAll("'old'", "expired on " + to, "now 2021-01-01T00:00:01Z");
        assertThat(assertThrows(SieveException.class, () -> old.checkValid(from.minusSeconds(1))))
                .hasMessageContainingAll("not valid before " + from, "now 2019-12-31T23:59:59Z");
    }

    @Test
    void whatIsNotAKeystoreIsExplained() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        assertUsage(() -> load("no\nsuch"), "no such file");
        assertUsage(() -> load("."), "cannot read");
        assertUsage(() -> load("issued.pem"), "is a PEM file");
        assertUsage(() -> Credentials.load(dir.resolve("client.p12"), PASSWORD), "wrong password");
        Files.write(dir.resolve("big"), new byte[(1 << 20) + 1]);
        assertUsage(() -> load("big"), "larger than 1 MiB");
        byte[] whole = Files.readAllBytes(dir.resolve("client.p12"));
        for (int keep = 0; keep < whole.length; keep += 7) {
            Files.write(dir.resolve("cut"), Arrays.copyOf(whole, keep));
            assertUsage(() -> load("cut"), "not a PKCS#12 keystore");
        }
    }

    @Test
    void aKeystoresKeyMustMatchItsCertificate() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        Credentials client = load("client.p12");
        assertUsage(() -> repack(load("server.p12").key(), client), "does not match");
        var keys = Signer.newKeys();
        var certificate = Signer.selfSigned(keys, new Signer.Validity(Instant.EPOCH, Instant.now()))
                .certificate();
        Credentials withoutPoint =
                new Credentials(dir, keys.getPrivate(), List.of(certificate), Trust.of(List.of()), Trust.of(List.of()));
        assertThat(repack(keys.getPrivate(), withoutPoint).trusted()).containsExactly(certificate);
    }

    @Test
    void opensslKeystoresTrustTheEndOfTheirChain() throws Exception {
        certify(dir, "ca", "/CN=root", null, true);
        certify(dir, "me", "/CN=me", "ca", false);
        openssl(dir, "pkcs12 -export -in me.pem -inkey me.key -certfile ca.pem -passout pass: -out full.p12");
        openssl(dir, "pkcs12 -export -in me.pem -inkey me.key -passout pass: -out bare.p12");
        assertThat(load("full.p12").trusted()).map(Credentials::nameOf).containsExactly("root");
        assertUsage(() -> load("bare.p12"), "no CA certificate");
    }

    @Test
    void aKeystoreFromSieveAdmitsTheClientsOfItsAuthority() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        Tools.run(
                dir,
                Tools.jdk("keytool"),
                "-importkeystore",
                "-srckeystore",
                "server.p12",
                "-srcstorepass",
                "",
                "-destkeystore",
                "rewritten.p12",
                "-deststorepass",
                "longer",
                "-noprompt");
        Credentials server = Credentials.load(dir.resolve("rewritten.p12"), "longer".toCharArray());
        assertThat(server.trustForClients().authorities())
                .containsExactly(server.chain().get(1));

        certify(dir, "ca", "/CN=adopted", null, true);
        openssl(dir, "pkcs12 -export -in ca.pem -inkey ca.key -passout pass: -out ca.p12");
        Path issued = Authority.open(dir, NO_PASSWORD).issueServer("second", List.of());
        assertThat(Credentials.load(issued).trustForClients().authorities())
                .map(Credentials::nameOf)
                .containsExactly("adopted");
    }

    @Test
    void aPublicAuthorityAdmitsClientsOnlyIfItIsNamedAsTheirs() throws Exception {
        TrustManagerFactory defaults = TrustManagerFactory.getInstance("PKIX");
        defaults.init((KeyStore) null);
        X509Certificate[] known = ((X509TrustManager) defaults.getTrustManagers()[0]).getAcceptedIssuers();
        assumeTrue(known.length > 0, "this JDK knows no public CA");
        Files.write(dir.resolve("public.der"), known[0].getEncoded());
        certify(dir, "me", "/CN=me", null, false);
        openssl(dir, "pkcs12 -export -in me.pem -inkey me.key -passout pass:longer -out me.p12");
        String keystore = " -noprompt -storepass longer -keystore me.p12";

        keytool("-importcert -alias ca -file public.der" + keystore);
        Credentials unnamed = Credentials.load(dir.resolve("me.p12"), "longer".toCharArray());
        assertThat(unnamed.trustForServers().authorities()).containsExactly(known[0]);
        assertUsage(unnamed::trustForClients, "public CA", "-alias clients");

        keytool("-importcert -alias clients -file public.der" + keystore);
        Credentials named = Credentials.load(dir.resolve("me.p12"), "longer".toCharArray());
        assertThat(named.trustForClients().authorities()).containsExactly(known[0]);
    }

    @Test
    void loadingAKeystoreLeavesBouncyCastleAlone() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        String classes = Tools.run(
                dir,
                Tools.jdk("java"),
                "-verbose:class",
                "-cp",
                System.getProperty("java.class.path"),
                ColdStart.class.getName());
        assertThat(classes).contains("loaded client").doesNotContain("org.bouncycastle", "io.netty");
    }

    @ParameterizedTest
    @CsvSource({
        "ec -pkeyopt ec_paramgen_curve:P-256, pkey, false",
        "ec -pkeyopt ec_paramgen_curve:P-384, ec, false",
        "ec -pkeyopt ec_paramgen_curve:P-256, ec -no_public, false",
        "ec -pkeyopt ec_paramgen_curve:P-256, ec -aes128 -passout pass:pw, true",
        "ec -pkeyopt ec_paramgen_curve:P-256, pkcs8 -topk8 -passout pass:pw, true",
        "rsa:2048, rsa -traditional, false",
        "rsa:2048, rsa -traditional -des3 -passout pass:pw, true"
    })
    void everyCommonFormOfKeyIsRead(String kind, String conversion, boolean encrypted) throws Exception {
        openssl(dir, "req -x509 -nodes -subj /CN=me -keyout first.key -out me.pem -newkey " + kind);
        openssl(dir, conversion + " -in first.key -out me.key");
        assertThat(pem("me.pem", "me.key", "me.pem", encrypted ? PASSWORD : NO_PASSWORD)
                        .name())
                .isEqualTo("me");
        if (!encrypted) return;
        assertUsage(() -> pem("me.pem", "me.key", "me.pem", NO_PASSWORD), "needs a password");
        assertUsage(() -> pem("me.pem", "me.key", "me.pem", "no".toCharArray()), "wrong password");
    }

    @Test
    void oneUntidyFileMayHoldEverything() throws Exception {
        certify(dir, "ca", "/CN=root", null, true);
        certify(dir, "mid", "/CN=mid", "ca", true);
        certify(dir, "me", "/CN=me", "mid", false);
        String all = "\ufeff" + text("mid.pem") + "Bag Attributes\n" + text("me.key")
                + text("me.pem").indent(2) + "end";
        Files.writeString(dir.resolve("all"), all.replace("\n", "\r\n"));
        Files.writeString(dir.resolve("cas"), text("ca.pem").strip() + text("mid.pem"));
        Credentials me = pem("all", "all", "cas", NO_PASSWORD);
        assertThat(me.chain()).map(Credentials::nameOf).containsExactly("me", "mid");
        assertThat(me.trusted()).map(Credentials::nameOf).containsExactly("root", "mid");
    }

    @Test
    void mixedUpPemFilesAreExplained() throws Exception {
        certify(dir, "a", "/CN=a", null, true);
        certify(dir, "b", "/CN=b", null, true);
        openssl(dir, "req -x509 -nodes -subj /CN=ed -newkey ed25519 -keyout ed.key -out ed.pem");
        openssl(dir, "pkcs12 -export -in ed.pem -inkey ed.key -passout pass: -out ed.p12");
        Files.writeString(dir.resolve("cut"), text("a.pem").substring(0, 200));
        assertUsage(() -> pem("a.pem", "b.key", "a.pem", NO_PASSWORD), "does not match");
        assertUsage(() -> pem("a.key", "a.key", "a.pem", NO_PASSWORD), "no PEM certificate");
        assertUsage(() -> pem("a.pem", "a.pem", "a.pem", NO_PASSWORD), "0 PEM private keys");
        assertUsage(() -> pem("a.pem", "a.key", "cut", NO_PASSWORD), "cut short");
        assertUsage(() -> pem("ed.pem", "ed.key", "a.pem", NO_PASSWORD), "Ed25519");
        assertUsage(() -> load("ed.p12"), "Ed25519");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /O=x,CN=admin/CN=ann                     | ann
            /CN=ann/O=x,CN=admin                     | ann
            /CN=Users/CN=ann+OU=x                    | ann
            /O=x -addext subjectAltName=DNS:a.example | a.example
            /O=x/OU=y                                | OU=y,O=x
            """)
    void theNameIsTheMostSpecificOne(String subject, String name) throws Exception {
        certify(dir, "me", subject, null, false);
        assertThat(pem("me.pem", "me.key", "me.pem", NO_PASSWORD).name()).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource({
        "ec -pkeyopt ec_paramgen_curve:secp256k1, secp256k1",
        "ec -pkeyopt ec_paramgen_curve:P-224, secp224r1",
        "ec -pkeyopt ec_paramgen_curve:brainpoolP256r1, brainpoolP256r1",
        "rsa:512, only 512 bits"
    })
    void aKeyThatTlsCannotUseIsNamed(String kind, String named) throws Exception {
        openssl(dir, "req -x509 -nodes -subj /CN=me -keyout me.key -out me.pem -newkey " + kind);
        assertUsage(() -> pem("me.pem", "me.key", "me.pem", NO_PASSWORD), named, "P-256");
    }

    private Credentials load(String file) throws SieveException {
        return Credentials.load(dir.resolve(file));
    }

    private Credentials pem(String cert, String key, String ca, char[] password) throws SieveException {
        return Credentials.fromPem(dir.resolve(cert), dir.resolve(key), dir.resolve(ca), password);
    }

    private void keytool(String arguments) throws Exception {
        Stream<String> command = Stream.concat(Stream.of(Tools.jdk("keytool")), Arrays.stream(arguments.split(" ")));
        Tools.run(dir, command.toArray(String[]::new));
    }

    private String text(String file) throws Exception {
        return Files.readString(dir.resolve(file));
    }

    private Credentials repack(PrivateKey key, Credentials owner) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("key", key, PASSWORD, owner.chain().toArray(new Certificate[0]));
        try (OutputStream out = Files.newOutputStream(dir.resolve("repacked.p12"))) {
            store.store(out, PASSWORD);
        }
        return Credentials.load(dir.resolve("repacked.p12"), PASSWORD);
    }

    static final class ColdStart {
        public static void main(String[] arguments) throws SieveException {
            Credentials client = Credentials.load(Path.of("client.p12"));
            client.checkValid(Instant.now());
            client.checkUsableAs(false);
            System.out.println("loaded " + client.name());
        }

        private ColdStart() {}
    }
}
