package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.client.SieveClient;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server with one turn, and the ways in which a client might keep that from the others. */
@Timeout(120)
class TurnsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Boolean> listenerReturns = new CompletableFuture<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private int port;

    @BeforeEach
    void serve() throws SieveException {
        ServerListener listener = new ServerListener() {
            @Override
            public void onReceived(Client client, FileResult result, Path stored) {
                if (result.path().startsWith("hangs")) listenerReturns.join();
                heard.add(result.path());
            }

            @Override
            public void onWarning(String warning) {
                heard.add(warning);
            }
        };
        port = rig.serve(server -> server.maxSessions(1).allowGet(true).listener(listener))
                .address()
                .getPort();
        rig.own(threads::shutdownNow);
        rig.own(() -> listenerReturns.complete(true));
    }

    @Test
    void anIdleSessionGivesItsTurnToAWaitingClientAndComesBack() throws IOException {
        SieveClient idle = client();
        idle.send(rig.write("first", "1"), "");

        try (SieveClient other = client()) {
            other.send(rig.write("second", "2"), "");
        }
        idle.send(rig.write("third", "3"), "");

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("first", "second", "third");
        assertThat(rig.notes).isEmpty();
    }

    @Test
    void clientsThatOnlyStayConnectedKeepNobodyWaiting() throws IOException {
        for (int i = 0; i < 5; i++) client().connect();

        assertThat(client().send(rig.write("a", "1"), "").files()).isEqualTo(1);
        assertThat(rig.notes).isEmpty();
    }

    @Test
    void aSilentStreamLetsOthersWorkAndStillArrives() throws Exception {
        Pipe pipe = Pipe.open();
        Future<TransferReport> quiet = threads.submit(() -> client().send(pipe.source(), "quiet"));
        // This is more than a pipe holds, so the write returns only once the stream has its turn.
        byte[] start = Rig.randomBytes(1, 2 << 20);
        pipe.sink().write(ByteBuffer.wrap(start));

        client().send(rig.write("a", "1"), "");

        pipe.sink().close();
        assertThat(quiet.get().files()).isEqualTo(1);
        assertThat(rig.inbox().resolve("quiet")).hasBinaryContent(start);
    }

    @Test
    void aGetThatIsNotReadLetsOthersWorkAndStillArrives() throws Exception {
        byte[] content = Rig.randomBytes(1, 48 << 20);
        Files.write(rig.inbox().resolve("large"), content);
        Pipe pipe = Pipe.open();
        Future<TransferReport> unread = threads.submit(() -> client().get("large", pipe.sink()));
        pipe.source().read(ByteBuffer.allocate(1));

        client().send(rig.write("a", "1"), "");

        Channels.newInputStream(pipe.source()).readNBytes(content.length - 1);
        assertThat(unread.get().files()).isEqualTo(1);
    }

    @Test
    void thoseWhoWaitAreToldAndSoIsTheOperator() throws Exception {
        SieveClient slow = rig.client(port, client -> client.bytesPerSecond(50_000));
        Path large = rig.write("large", Rig.randomBytes(1, 20 << 20));
        Future<?> unused = threads.submit(() -> slow.send(large, ""));
        Rig.await("the turn is taken", () -> !Rig.filesIn(rig.inbox()).isEmpty());
        Future<TransferReport> waiting = threads.submit(() -> client().send(rig.write("a", "1"), ""));

        Rig.await("a note", () -> rig.notes.toString().contains("other clients have all the turns"));
        Rig.await("a warning", () -> heard.toString().contains("--max-sessions"));

        slow.close();
        assertThat(waiting.get().files()).isEqualTo(1);
    }

    @Test
    void aSessionThatWaitsForAListenerEndsWithItsClientAndLosesNoEvent() throws Exception {
        SieveClient gone = client();
        Path file = rig.write("hangs", "1");
        Future<?> unused = threads.submit(() -> gone.send(file, ""));
        Rig.await("a note", () -> rig.notes.toString().contains("its hook or its log is behind"));
        gone.close();

        // This waits for the dead session to let go, since both have one certificate.
        assertThat(client().send(rig.write("a", "1"), "").files()).isEqualTo(1);

        listenerReturns.complete(true);
        Rig.await("the event", () -> heard.contains("hangs"));
    }

    @Test
    void aClientOfTheFirstReleaseGetsCreditForItsRequestAndThenAWindow() throws Exception {
        Socket socket = Peers.dial(rig, "client", port);
        Peers.greet(socket, new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, Set.of()));
        byte[] longest = Peers.frame(new Request.Put("a/".repeat(Protocol.MAX_NAME_BYTES / 2), false, true));

        assertThat(nextCredit(socket)).isBetween(longest.length + Protocol.FRAME_COST_BYTES, 64 * 1024);
        socket.getOutputStream().write(Peers.frame(new Request.Put("", false, true)));
        assertThat(nextCredit(socket)).isGreaterThanOrEqualTo(Protocol.MIN_WINDOW_BYTES);
    }

    private static int nextCredit(Socket socket) throws IOException {
        while (true) {
            if (Peers.next(socket) instanceof Signal.Credit credit) return credit.bytes();
        }
    }

    private SieveClient client() throws SieveException {
        return rig.client(port, UnaryOperator.identity());
    }
}
