package dev.sieve.transfer;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.cli.Cli;
import dev.sieve.internal.protocol.Peers;
import dev.sieve.keys.Authority;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After each mistake, nothing has been stored and the same server takes a file. */
class BadInputTest {
    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

    @RegisterExtension
    final Rig rig = new Rig();

    private final Refusals refusals = new Refusals();
    private Path file;
    private int port;

    @BeforeEach
    void serve() throws IOException {
        file = rig.write("a.txt", "public <$S>secret<$E>");
        port = refusals.serve(rig);
    }

    @AfterEach
    void theServerKeepsServing() {
        assertThat(rig.inbox()).isEmptyDirectory();
        assertDone(Sends.send(rig, port, "--marked", file));
        assertThat(rig.inbox().resolve("a.txt")).hasSameBinaryContentAs(file);
    }

    @Test
    void aMissingFile() {
        assertFails(Sends.send(rig, port, rig.source().resolve("absent.txt")), 6, "absent.txt", "no such file");
    }

    @Test
    void aHostThatDoesNotExist() {
        assertFails(sendTo("absent.test", port, rig.keystore("client")), 3, "cannot find the host absent.test");
    }

    @Test
    void aHostThatTheCertificateDoesNotName() throws Exception {
        assertFails(sendTo("another-name.test", port, rig.keystore("client")), 4, "--host another-name.test");
    }

    @Test
    void aClosedPort() throws Exception {
        int closed = Sends.closedPort(rig);

        assertFails(Sends.send(rig, closed, file), 3, "cannot reach localhost:" + closed, "refused");
    }

    @Test
    void ourCertificateHasExpired() throws Exception {
        Path keystore = expired().issueClient("old");

        assertFails(sendTo("localhost", port, keystore), 4, "expired on 2020-01-02");
    }

    @Test
    void aClientThatIgnoresItsExpiryIsTurnedAway() throws Exception {
        expired().issueClient("old");

        assertThat(Peers.rest(Peers.dial(rig, "old", port))).isEmpty();

        assertThat(refusals.next()).contains("expired on 2020-01-02");
    }

    @Test
    void theServersCertificateHasExpired() throws Exception {
        Path keystore = expired().issueServer("old", List.of());
        int old = Peers.answer(rig, Peers.context(keystore).getServerSocketFactory(), new byte[1]);

        assertFails(Sends.send(rig, old, file), 4, "localhost:" + old, "expired on 2020-01-02");
        assertFails(
                Cli.run(rig, "serve", rig.inbox(), "--keys", keystore, "--listen", "127.0.0.1:0"),
                4,
                "expired on 2020-01-02");
    }

    @Test
    void keysFromAnotherAuthority() throws Exception {
        Path other = rig.root().resolve("other");
        Authority.create(other, List.of(), new char[0]);

        assertFails(sendTo("localhost", port, other.resolve("client.p12")), 4, "not signed by a CA that we trust");
    }

    @Test
    void theServersKeysOnAClient() {
        assertFails(sendTo("localhost", port, rig.keystore("server")), 2, "use client.p12");
    }

    @Test
    void aServerThatSpeaksAnotherProtocol() throws Exception {
        int other = Peers.answer(rig, ServerSocketFactory.getDefault(), "SSH-2.0-OpenSSH_9.2\r\n".getBytes(US_ASCII));

        assertFails(Sends.send(rig, other, file), 3, "does not speak");
    }

    @Test
    void aServerThatSpeaksNonsenseInsideTls() throws Exception {
        ServerSocketFactory tls = Peers.context(rig.keystore("server")).getServerSocketFactory();
        int other = Peers.answer(rig, tls, "HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));

        assertFails(Sends.send(rig, other, file), 1, "broke the protocol");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "SSH-2.0-OpenSSH_9.2\r\n", "S"})
    void aClientThatSpeaksAnotherProtocol(String greeting) throws Exception {
        Socket socket = rig.own(new Socket(InetAddress.getLoopbackAddress(), port));

        socket.getOutputStream().write(greeting.repeat(50).getBytes(US_ASCII));

        assertThat(new String(Peers.rest(socket), ISO_8859_1)).doesNotContainIgnoringCase("sieve");
        assertThat(refusals.next()).isEqualTo("it does not speak the Sieve protocol");
    }

    @Test
    void aClientThatSpeaksNonsenseInsideTls() throws Exception {
        Peers.dial(rig, "client", port).getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));

        assertThat(refusals.next()).contains("broke the protocol");
    }

    @Test
    void aClientThatOffersOnlyTls12() throws Exception {
        javax.net.ssl.SSLSocket socket = (javax.net.ssl.SSLSocket) Peers.dial(rig, "client", port);
        socket.setEnabledProtocols(new String[] {"TLSv1.2"});

        assertThatThrownBy(socket::startHandshake).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../escaped.txt", "inside/../../escaped.txt", "ROOT/escaped.txt"})
    void aNameThatLeadsOutOfTheFolder(String name) {
        String path = name.replace("ROOT", rig.root().toString());

        assertFails(Cli.run(rig, Sends.line(rig, port, path, file)), 4, path, "refused");

        assertThat(rig.root().resolve("escaped.txt")).doesNotExist();
    }

    @Test
    void aPortThatIsTaken() {
        Finished second =
                Cli.run(rig, "serve", rig.inbox(), "--keys", rig.keystore("server"), "--listen", "127.0.0.1:" + port);

        assertFails(second, 2, "cannot listen on 127.0.0.1:" + port);
    }

    @ParameterizedTest
    @CsvSource({
        "--secure-channels=0, 1 to 64",
        "--plain-channels=65, 0 to 64",
        "--secure-channels=two, --secure-channels",
        "--split=zigzag, --split",
        "--strip-tags, needs --marked",
        "--markd, --markd"
    })
    void aBadOption(String option, String words) {
        assertFails(Sends.send(rig, port, option, file), 2, words);
    }

    private Authority expired() throws SieveException {
        return Authority.open(rig.keys(), new char[0]).withValidity(LONG_AGO, LONG_AGO.plus(Duration.ofDays(1)));
    }

    private Finished sendTo(String host, int toPort, Path keystore) {
        return Cli.run(rig, "send", file, host + ":", "--port", toPort, "--keys", keystore);
    }
}
