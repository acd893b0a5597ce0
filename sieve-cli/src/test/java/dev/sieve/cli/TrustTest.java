package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.keys.Credentials;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.server.SieveServer;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server with keys from other tools admits only the clients of the CAs that its operator meant. */
class TrustTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private int port;

    /** A public CA has certified the server and a stranger. The operator's own CA has certified a friend. */
    @BeforeEach
    void certifyAll() throws Exception {
        shell("certify public CA:true; certify issuer CA:true public; certify ours CA:true;"
                + " certify server CA:false issuer; certify stranger CA:false issuer; certify friend CA:false ours;"
                + " cat issuer.pem >>stranger.pem; cat issuer.pem >>server.pem; echo a >file");
    }

    @ParameterizedTest
    @CsvSource({"'', ca=ours", "-certfile public.pem, ca=ours", "'', root=public issuer=issuer ca=ours"})
    void anImportedAuthorityIsTheOnlyOne(String options, String imports) throws Exception {
        serve(keystore(options, imports));

        assertFails(send("stranger", "public.pem"), 4, "refused our certificate");
        assertDone(send("friend", "public.pem"));
    }

    @ParameterizedTest
    @CsvSource({
        "'', ''",
        "-certfile public.pem, ''",
        "-certfile ours.pem, ''",
        "-certfile both.pem, ''",
        "'', ca=public",
        "'', ca=issuer",
        "'', root=public issuer=issuer spare=sibling"
    })
    void aKeystoreThatLeavesTheClientsAuthorityInDoubtDoesNotServe(String options, String imports) throws Exception {
        shell("cat public.pem ours.pem >both.pem; certify sibling CA:true public");
        Credentials keys = keystore(options, imports);

        assertThatThrownBy(() -> serve(keys))
                .hasMessageContainingAll("trusted for clients", "keytool -importcert -alias clients");
    }

    @ParameterizedTest
    @ValueSource(strings = {"clients=public", "root=public Clients-2=issuer"})
    void theOperatorMayNameTheServersIssuerAsTheClients(String imports) throws Exception {
        serve(keystore("-certfile public.pem", imports));

        assertDone(send("stranger", "public.pem"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ca=public"})
    void aClientsKeystoreStillTrustsItsOwnIssuer(String imports) throws Exception {
        serve(pem("stranger", "public.pem"));
        keystore("-certfile public.pem", imports);

        assertDone(Cli.run(rig, "send", file("file"), "sieve://localhost:" + port + "/", "--keys", file("server.p12")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "openssl x509 -in public.pem -addreject clientAuth",
                "openssl x509 -in public.pem -addreject anyExtendedKeyUsage",
                "openssl x509 -in public.pem -addtrust serverAuth",
                "cat public.pem; openssl x509 -in public.pem -addreject clientAuth",
                "openssl x509 -in public.pem -addreject clientAuth; cat issuer.pem",
                "openssl x509 -in issuer.pem -trustout; openssl x509 -in public.pem -addtrust serverAuth",
                "cat public.pem; openssl x509 -in issuer.pem -addreject clientAuth"
            })
    void anAuthorityThatIsRejectedForClientsAdmitsNone(String authorities) throws Exception {
        shell("{ " + authorities + "; openssl x509 -in ours.pem -addtrust clientAuth; } >cas.pem");
        serve(pem("server", "cas.pem"));

        assertFails(send("stranger", "public.pem"), 4, "refused our certificate");
        assertDone(send("friend", "public.pem"));
    }

    @Test
    void aRejectionReachesDownToAnAuthorityWithItsOwnTrust() throws Exception {
        shell("certify low CA:true issuer; certify deep CA:false low;"
                + " openssl x509 -in public.pem -addreject clientAuth | cat low.pem - ours.pem >rest.pem;"
                + " cat rest.pem issuer.pem >plain.pem;"
                + " openssl x509 -in issuer.pem -addtrust clientAuth | cat rest.pem - >marked.pem");
        serve(pem("server", "plain.pem"));
        assertFails(send("deep", "public.pem"), 4, "refused our certificate");

        serve(pem("server", "marked.pem"));
        assertDone(send("deep", "public.pem"));
    }

    @Test
    void anAuthorityThatIsRejectedForServersVouchesForNone() throws Exception {
        shell("{ openssl x509 -in public.pem -addreject serverAuth; openssl x509 -in ours.pem -trustout; } >cas.pem");
        serve(pem("server", "ours.pem"));

        assertFails(send("friend", "cas.pem"), 4, "not signed by a CA that we trust");
    }

    @Test
    void aKeyOnP521IsNamedAsTheCause() throws Exception {
        shell("curve=P-521; certify big CA:false ours");
        assertThatThrownBy(() -> serve(pem("big", "ours.pem"))).hasMessageContaining("P-521");
        serve(pem("server", "ours.pem"));
        assertFails(send("big", "public.pem"), 2, "P-521");

        // The JDK's TLS can use such a key, but not with a client that has the native library.
        port = SieveProcess.under(
                        List.of("env", "JAVA_TOOL_OPTIONS=-Dsieve.native=false"),
                        rig,
                        "serve",
                        rig.inbox(),
                        "--listen=127.0.0.1:0",
                        "--cert=" + file("big.pem"),
                        "--key=" + file("big.key"),
                        "--ca=" + file("ours.pem"))
                .port();
        assertFails(send("friend", "ours.pem"), 4, "P-521");
    }

    @Test
    void anUnderscoreInTheDialledNameIsNamedAsTheCause() throws Exception {
        Finished sent = Cli.run(
                rig, "send", file("file"), "my_host.test:", "--port", rig.serve(), "--keys", rig.keystore("client"));

        assertFails(sent, 4, "underscore");
    }

    @Test
    void everyoneMayReadTheRevocationListWhateverTheUmask() throws Exception {
        List<String> strict = List.of("sh", "-c", "umask 077; exec \"$@\"", "sh");
        assertDone(SieveProcess.under(strict, rig, "keys", "revoke", rig.keys(), "client")
                .finish());

        assertThat(Files.getPosixFilePermissions(rig.keys().resolve("revoked.crl")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
    }

    /** Exports server.p12 with OpenSSL, and adds a trusted entry for each ALIAS=NAME, as keytool does. */
    private Credentials keystore(String options, String imports) throws Exception {
        shell("openssl pkcs12 -export -in server.pem -inkey server.key -passout pass: -out server.p12 " + options);
        Path keystore = file("server.p12");
        if (imports.isEmpty()) return Credentials.load(keystore);
        KeyStore store = KeyStore.getInstance("PKCS12");
        try (InputStream in = Files.newInputStream(keystore)) {
            store.load(in, new char[0]);
        }
        for (String each : imports.split(" ", -1)) {
            String[] entry = each.split("=", -1);
            store.setCertificateEntry(
                    entry[0], Credentials.authoritiesIn(file(entry[1] + ".pem")).get(0));
        }
        try (OutputStream out = Files.newOutputStream(keystore)) {
            store.store(out, new char[0]);
        }
        return Credentials.load(keystore);
    }

    private Credentials pem(String name, String ca) throws Exception {
        return Credentials.fromPem(file(name + ".pem"), file(name + ".key"), file(ca), new char[0]);
    }

    private void serve(Credentials keys) throws Exception {
        SieveServer server = SieveServer.builder(rig.inbox(), keys)
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .grace(Duration.ZERO)
                .start();
        port = rig.own(server).address().getPort();
    }

    private Finished send(String name, String ca) {
        return Cli.run(
                rig,
                "send",
                file("file"),
                "sieve://localhost:" + port + "/",
                "--cert=" + file(name + ".pem"),
                "--key=" + file(name + ".key"),
                "--ca=" + file(ca));
    }

    private Path file(String name) {
        return rig.root().resolve(name);
    }

    private void shell(String script) throws Exception {
        Programs.run("openssl", "version");
        Programs.run("sh", "-ec", """
                cd "$0"
                certify() {
                  openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:${curve:-P-256} -subj /CN=$1 \\
                    -keyout $1.key -out $1.pem -addext basicConstraints=$2 -addext subjectAltName=DNS:localhost \\
                    ${3:+-CA $3.pem -CAkey $3.key}
                }
                """ + script, rig.root());
    }
}
