package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Sends;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KeysCommandTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void initMakesThreePrivateKeystoresAndNeverReplacesThem() throws Exception {
        Path dir = rig.root().resolve("new");

        Finished made = assertDone(Cli.run(rig, "keys", "init", dir, "--host", "files.example.org"));

        for (String name : List.of("ca.p12", "server.p12", "client.p12")) {
            assertThat(made.out()).contains(dir.resolve(name).toString());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir.resolve(name))))
                    .isEqualTo("rw-------");
        }
        assertThat(Cli.run(rig, "keys", "list", dir).out())
                .containsPattern("server +server +valid .*files.example.org");
        assertFails(Cli.run(rig, "keys", "init", dir), 2, "exists already");
    }

    @Test
    void anIssuedClientWorksUntilItIsRevoked() throws Exception {
        int port = rig.serve(server -> server.revocationList(rig.keys().resolve("revoked.crl")))
                .address()
                .getPort();
        Object[] send = {"send", rig.write("a.txt", "a"), "localhost:", "--port", port, "--keys", rig.keystore("alice")
        };

        assertDone(Cli.run(rig, "keys", "issue", rig.keys(), "alice"));
        assertDone(Cli.run(rig, send));
        assertDone(Cli.run(rig, "keys", "revoke", rig.keys(), "alice"));

        assertFails(Cli.run(rig, send), 4, "revoked");
        assertThat(Cli.run(rig, "keys", "list", rig.keys()).out())
                .hasLineCount(3)
                .containsPattern("alice +client +revoked")
                .containsPattern("client +client +valid");
    }

    @Test
    void aServerIsRenewedWithItsHosts() throws Exception {
        Files.delete(rig.keystore("server"));

        assertDone(Cli.run(rig, "keys", "issue", rig.keys(), "server", "--host", "another-name.test"));

        assertDone(Cli.run(
                rig,
                "send",
                rig.write("a.txt", "a"),
                "another-name.test:",
                "--port",
                rig.serve(),
                "--keys",
                rig.keystore("client")));
    }

    @Test
    void mistakesAreNamed() {
        assertFails(Cli.run(rig, "keys"), 2, "sieve keys --help");
        assertFails(Cli.run(rig, "keys", "init"), 2, "DIR");
        assertFails(Cli.run(rig, "keys", "list", ""), 2, "empty");
        assertFails(Cli.run(rig, "keys", "list", rig.source()), 2, "ca.p12");
        assertFails(Cli.run(rig, "keys", "issue", rig.keys(), "../alice"), 2, "cannot name a certificate");
        assertFails(Cli.run(rig, "keys", "revoke", rig.keys(), "nobody"), 2, "nobody");
    }

    @Test
    void aPasswordComesFromAFileOrTheEnvironment() throws Exception {
        // Few rounds of key derivation, as the ones that keys init asks for take seconds here.
        char[] password = "correct horse".toCharArray();
        Credentials own = Credentials.load(rig.keystore("client"));
        java.security.KeyStore store = java.security.KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("client", own.key(), password, own.chain().toArray(new X509Certificate[0]));
        store.setCertificateEntry("ca", own.trusted().get(0));
        try (OutputStream out = Files.newOutputStream(rig.keystore("client"))) {
            store.store(out, password);
        }
        Path file = rig.write("a.txt", "a");
        int port = rig.serve();

        for (String saved : List.of("correct horse", "correct horse\n", "\ufeffcorrect horse\r\nsecond line")) {
            assertDone(Sends.send(rig, port, file, "--password-file", rig.write("password", saved)));
        }
        Path utf16 =
                rig.write("password", "\ufeffcorrect horse\r\n".getBytes(java.nio.charset.StandardCharsets.UTF_16LE));
        assertDone(Sends.send(rig, port, file, "--password-file", utf16));
        Map<String, String> environment =
                Map.of("HOME", rig.root().toString(), "SIEVE_KEYSTORE_PASSWORD", "correct horse");
        assertDone(Cli.run(environment, new byte[0], Sends.line(rig, port, "", file)));

        assertFails(Sends.send(rig, port, file), 2, "needs a password");
        Finished wrong = Sends.send(rig, port, file, "--password-file", rig.write("password", "battery staple"));
        assertFails(wrong, 2, "wrong password");
        assertThat(wrong.err()).doesNotContain("battery", "white space");
        assertFails(
                Sends.send(rig, port, file, "--password-file", rig.write("password", "correct horse \n")),
                2,
                "ends with white space");
        assertFails(Sends.send(rig, port, file, "--password-file", rig.write("password", "\n")), 2, "empty");
        assertFails(Sends.send(rig, port, file, "--password-file", rig.root().resolve("absent")), 2, "absent");
    }

    @Test
    void theAuthorityIsGivenThePassword() throws Exception {
        Path dir = rig.root().resolve("locked");
        Path password = rig.write("password", "caf\u00e9\n");

        assertFails(Cli.run(rig, "keys", "init", dir, "--password-file", password), 2, "printable ASCII");
        assertFails(Cli.run(rig, "keys", "list", rig.keys(), "--password-file", password), 2, "wrong password");

        assertThat(dir).doesNotExist();
    }
}
