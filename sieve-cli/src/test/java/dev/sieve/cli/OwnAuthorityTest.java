package dev.sieve.cli;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server process with an organisation's own keys, in PEM. */
class OwnAuthorityTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void onlyTheAllowedClientsOfTheAuthorityGetIn() throws Exception {
        Path alice = Authority.open(rig.keys(), new char[0]).issueClient("alice");
        Path impostor = Authority.create(rig.root().resolve("other"), List.of(), new char[0])
                .issueClient("alice");
        SieveProcess server = SieveProcess.start(
                rig,
                withPem(rig.keystore("server"), "serve", rig.inbox(), "--listen", "127.0.0.1:0", "--allow", "alice"));
        Object[] send = {"send", "--marked", rig.write("a.txt", "a <$S>b<$E>"), "localhost:", "--port", server.port()};

        assertFails(Cli.run(rig, withPem(rig.keystore("client"), send)), 4, "client is not admitted", "--allow");
        assertFails(Cli.run(rig, withPem(impostor, send)), 4, "refused our certificate");
        assertThat(rig.inbox()).isEmptyDirectory();
        assertDone(Cli.run(rig, withPem(alice, send)));

        assertThat(rig.inbox().resolve("a.txt")).hasContent("a <$S>b<$E>");
        Rig.await("the refusals are logged", () -> server.errorsSoFar().contains("turned away"));
        server.process().destroy();
        assertThat(server.finish().err().lines()).allMatch(line -> line.startsWith("sieve: "));
    }

    @Test
    void pemFilesGoTogetherAndExcludeAKeystore() throws Exception {
        Object[] send = {"send", rig.write("a.txt", "a"), "localhost:", "--port", rig.serve()};

        assertFails(Cli.run(rig, and(send, "--cert", "a.pem")), 2, "give all three");
        assertFails(
                Cli.run(rig, and(send, "--cert", "a.pem", "--keys", rig.keystore("client"))),
                2,
                "--keys cannot be combined");
        assertFails(Cli.run(rig, send), 2, "no keys");
    }

    /** Whoever issued the keystore, the authority that it is told to trust is the rig's. */
    private Object[] withPem(Path keystore, Object... arguments) throws Exception {
        Credentials own = Credentials.load(keystore);
        return and(
                arguments,
                "--cert",
                pem("CERTIFICATE", own.chain().get(0).getEncoded()),
                "--key",
                pem("PRIVATE KEY", own.key().getEncoded()),
                "--ca",
                pem(
                        "CERTIFICATE",
                        Credentials.load(rig.keystore("client"))
                                .trusted()
                                .get(0)
                                .getEncoded()));
    }

    private Path pem(String label, byte[] content) throws IOException {
        String text = "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
        return Files.writeString(Files.createTempFile(rig.root(), null, ".pem"), text);
    }

    private static Object[] and(Object[] first, Object... more) {
        return Stream.concat(Stream.of(first), Stream.of(more)).toArray();
    }
}
