package dev.sieve.internal.protocol;

import static dev.sieve.transfer.Sends.assertDone;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.client.SieveClient;
import dev.sieve.keys.Authority;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Refusals;
import dev.sieve.transfer.Sends;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A session's id is no secret, since every plain channel shows it. Knowing it must not be enough to join. */
class JoinTest {
    private static final Greeting.Hello HELLO =
            new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, Set.of(Feature.CLEAR));

    @RegisterExtension
    final Rig rig = new Rig();

    private final Refusals refusals = new Refusals();
    private int port;

    @BeforeEach
    void serve() throws IOException {
        port = refusals.serve(rig);
    }

    @Test
    void aForgedProofIsRefusedAndDoesNotUseUpTheIndex() throws Exception {
        Greeting.Welcome session = open();
        PlainJoin join = PlainJoin.start(session.sessionId(), 0);

        assertThat(join(join, transcript -> SessionSecret.generate().proof(Role.CLIENT, transcript)))
                .isEmpty();
        assertThat(refusals.next()).contains("wrong proof");
        assertThat(join(join, transcript -> session.secret().proof(Role.SERVER, transcript)))
                .isEmpty();
        assertThat(refusals.next()).contains("wrong proof");

        assertThat(join(join, transcript -> session.secret().proof(Role.CLIENT, transcript)))
                .hasSize(SessionSecret.PROOF_BYTES);
    }

    @Test
    void anIndexJoinsOnce() throws Exception {
        Greeting.Welcome session = open();
        UnaryOperator<byte[]> genuine = transcript -> session.secret().proof(Role.CLIENT, transcript);

        assertThat(join(PlainJoin.start(session.sessionId(), 7), genuine)).isNotEmpty();
        assertThat(join(PlainJoin.start(session.sessionId(), 7), genuine)).isEmpty();

        assertThat(refusals.next()).contains("joined twice");
    }

    @Test
    void aRecordedJoinCannotBeReplayedAndTheSessionGoesOn() throws Exception {
        Tap tap = new Tap();
        SieveClient client =
                rig.client(rig.own(new Relay(port, tap)).port(), choices -> choices.marking(Marking.allPublic()));
        client.send(rig.write("first", "one"), "");
        byte[] recorded = tap.recordings(false, true).get(0);

        PlainJoin replay = PlainJoin.read(Arrays.copyOf(recorded, PlainJoin.OPENING_BYTES));
        assertThat(join(replay, transcript -> Arrays.copyOfRange(recorded, PlainJoin.OPENING_BYTES, Tap.JOIN_BYTES)))
                .isEmpty();

        assertThat(refusals.next()).contains("wrong proof");
        client.send(rig.write("second", "two"), "");
        assertThat(tap.clearText()).containsExactly("onetwo");
    }

    @Test
    void aPlainChannelOfNoSessionHearsNothing() throws Exception {
        Socket socket = rig.own(new Socket(InetAddress.getLoopbackAddress(), port));

        socket.getOutputStream()
                .write(PlainJoin.start(new byte[Protocol.SESSION_ID_BYTES], 0).opening());

        assertThat(Peers.rest(socket)).isEmpty();
        assertThat(refusals.next()).contains("names no session");
    }

    @Test
    void aTlsChannelJoinsOnlyWithTheSessionsOwnCertificate() throws Exception {
        Authority.open(rig.keys(), new char[0]).issueClient("colleague");
        byte[] id = open().sessionId();

        assertThat(Peers.greet(Peers.dial(rig, "colleague", port), new Greeting.Join(id, 1)))
                .isInstanceOf(Signal.Abort.class);
        assertThat(Peers.greet(Peers.dial(rig, "client", port), new Greeting.Join(id, 0)))
                .isInstanceOf(Signal.Abort.class);
        assertThat(Peers.greet(Peers.dial(rig, "client", port), new Greeting.Join(id, 1)))
                .isEqualTo(Signal.Empty.JOINED);
    }

    @Test
    void theClientWritesNothingToAnEndThatCannotProveItself() throws Exception {
        Tap tap = new Tap((flow, from, to) -> {
            if (!flow.secure() && !flow.toServer()) {
                to.write(from.readNBytes(PlainJoin.NONCE_BYTES));
                from.skipNBytes(SessionSecret.PROOF_BYTES);
                to.write(new byte[SessionSecret.PROOF_BYTES]);
            }
            from.transferTo(to);
        });
        Path file = rig.write("a.txt", "public text");

        Finished sent = assertDone(Sends.send(rig, rig.own(new Relay(port, tap)).port(), "--public", file));

        assertThat(sent.err()).contains("not our server", "everything goes over TLS");
        assertThat(tap.clearText()).containsExactly("");
        assertThat(rig.inbox().resolve("a.txt")).hasSameBinaryContentAs(file);
    }

    private Greeting.Welcome open() throws Exception {
        return (Greeting.Welcome) Peers.greet(Peers.dial(rig, "client", port), HELLO);
    }

    /** Returns the server's proof, or nothing if it hung up. */
    private byte[] join(PlainJoin join, UnaryOperator<byte[]> proof) throws IOException {
        Socket socket = rig.own(new Socket(InetAddress.getLoopbackAddress(), port));
        socket.getOutputStream().write(join.opening());
        byte[] transcript = join.transcript(socket.getInputStream().readNBytes(PlainJoin.NONCE_BYTES));
        socket.getOutputStream().write(proof.apply(transcript));
        return socket.getInputStream().readNBytes(SessionSecret.PROOF_BYTES);
    }
}
