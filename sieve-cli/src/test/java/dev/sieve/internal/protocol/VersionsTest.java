package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import dev.sieve.internal.transport.Transport;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Refusals;
import dev.sieve.transfer.Sends;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients and servers of different ages either work together, or both say why not. */
class VersionsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Refusals refusals = new Refusals();

    @ParameterizedTest(name = "AES on the server: {0}")
    @ValueSource(booleans = {true, false})
    void theRecordedSessionOfVersion1IsStillAccepted(boolean fastAes) throws Exception {
        Transport transport = new Transport(true, fastAes, UnaryOperator.identity());
        int port = rig.serve(
                        server -> server.allowGet(true).marking(Marking.tags()).transport(transport))
                .address()
                .getPort();

        Replay replay = new Replay(rig, port);
        for (String line : Files.readAllLines(Path.of("src/test/resources/sessions/v1.txt"))) {
            if (!line.isEmpty() && !line.startsWith("#")) replay.play(line);
        }

        Path folder = rig.inbox().resolve("in/box");
        assertThat(Rig.filesIn(folder)).containsExactly("caf\u00e9.txt", "letter.txt", "link");
        assertThat(folder.resolve("letter.txt")).hasContent("Dear <$S>Ann<$E>, " + "all is well. ".repeat(8));
        assertThat(Files.getLastModifiedTime(folder.resolve("letter.txt")).toInstant())
                .isEqualTo("2020-01-02T03:04:05Z");
        assertThat(folder.resolve("caf\u00e9.txt")).hasContent("no tags");
        assertThat(Files.readSymbolicLink(folder.resolve("link"))).hasToString("letter.txt");
    }

    @Test
    void aLaterClientThatStillSpeaksThisVersionIsWelcome() throws Exception {
        Socket socket = Peers.dial(rig, "client", rig.serve());
        // Versions 1 to 9, unknown features, and a field that version 1 lacks.
        socket.getOutputStream().write(Arrays.copyOf(HexFormat.of().parseHex("0100000004" + "0109782a"), 5 + 256));

        Greeting.Welcome welcome = (Greeting.Welcome) Peers.next(socket);

        assertThat(welcome.version()).isOne();
        assertThat(welcome.features()).containsExactly(Feature.CLEAR);
    }

    @Test
    void aClientOfAnotherVersionAndTheServersLogBothHearWhy() throws Exception {
        Message reply =
                Peers.greet(Peers.dial(rig, "client", refusals.serve(rig)), new Greeting.Hello(98, 99, Set.of()));

        String reason = "this server speaks protocol version 1, and the client 98 to 99; upgrade the older of the two";
        assertThat(reply).isEqualTo(new Signal.Abort(SieveException.Kind.REFUSED, reason));
        assertThat(refusals.next()).isEqualTo(reason);
    }

    @Test
    void aLaterServersRefusalIsPrinted() throws Exception {
        String reason =
                "this server speaks protocol versions 2 to 3, and the client 1 to 1; upgrade the older of the two";
        Sends.assertFails(sendToOneThatSays(new Signal.Abort(SieveException.Kind.REFUSED, reason)), 4, reason);
    }

    @Test
    void aWelcomeInAnotherVersionIsNamed() throws Exception {
        Message welcome = new Greeting.Welcome(2, Set.of(), new byte[16], SessionSecret.generate(), "", 0);
        Sends.assertFails(
                sendToOneThatSays(welcome), 4, "server speaks protocol version 2, and this client 1", "upgrade");
    }

    private Finished sendToOneThatSays(Message answer) throws Exception {
        int port =
                Peers.answer(rig, Peers.context(rig.keystore("server")).getServerSocketFactory(), Peers.frame(answer));
        return Sends.send(rig, port, "--retries=3", rig.write("a", "text"));
    }
}
