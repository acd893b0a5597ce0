package dev.sieve.internal.protocol;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.TransferReport;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.SieveServer;
import dev.sieve.transfer.Sends;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A retry neither fights with its own earlier attempt nor gives up too soon. */
@Timeout(120)
class RetryTest {
    private static final String TEXT = "for all to see";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aLaterAttemptEndsAnEarlierOneOfTheSameClientOnly() throws Exception {
        Authority.open(rig.keys(), new char[0]).issueClient("colleague");
        int port = rig.serve();
        Attempt first = Attempt.first();
        Socket earlier = Peers.dial(rig, "client", port);
        Socket unrelated = Peers.dial(rig, "client", port);
        Socket colleague = Peers.dial(rig, "colleague", port);
        Peers.greet(earlier, hello(first));
        Greeting.Welcome ofUnrelated = (Greeting.Welcome) Peers.greet(unrelated, hello(Attempt.first()));
        Greeting.Welcome ofColleague = (Greeting.Welcome) Peers.greet(colleague, hello(first));

        Peers.greet(Peers.dial(rig, "client", port), hello(first.next().next()));

        Message last = Peers.next(earlier);
        while (!(last instanceof Signal.Abort)) last = Peers.next(earlier);
        assertThat(((Signal.Abort) last).reason()).contains("for a new one");
        assertThat(Peers.greet(Peers.dial(rig, "client", port), hello(first.next())))
                .isInstanceOf(Signal.Abort.class);
        assertThat(Peers.greet(Peers.dial(rig, "client", port), new Greeting.Join(ofUnrelated.sessionId(), 1)))
                .isEqualTo(Signal.Empty.JOINED);
        assertThat(Peers.greet(Peers.dial(rig, "colleague", port), new Greeting.Join(ofColleague.sessionId(), 1)))
                .isEqualTo(Signal.Empty.JOINED);
    }

    @Test
    void aRetryWaitsForTheCommitOfItsEarlierAttemptAndMakesNoVersion() throws Exception {
        CompletableFuture<Boolean> committing = new CompletableFuture<>();
        CompletableFuture<Boolean> diskReturns = new CompletableFuture<>();
        Backend disk = beforeCommit(DiskBackend.serve(rig.inbox(), true), () -> {
            if (committing.complete(true)) diskReturns.join();
        });
        SieveServer server = rig.own(SieveServer.builder(disk, disk, Credentials.load(rig.keystore("server")))
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .onExists(OnExists.VERSION)
                .start());
        rig.own(() -> diskReturns.complete(true));
        Relay relay = rig.own(new Relay(server.address().getPort(), Relay.UNTOUCHED));
        Path file = rig.write("a", TEXT);
        FutureTask<TransferReport> sending = new FutureTask<>(
                () -> rig.client(relay.port(), client -> client.retries(1)).send(file, ""));
        new Thread(sending).start();
        committing.join();

        relay.cut();
        Rig.await(
                "the retry waits",
                () -> sending.isDone() || rig.notes.toString().contains("an earlier attempt"));
        diskReturns.complete(true);

        assertThat(sending.get().skipped()).isEqualTo(1);
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatRestartsBetweenTwoChannelsIsRetried(boolean stream) throws Exception {
        // The first channel stays open, as it seems to when a machine restarts, and the second reaches a new server.
        int old = rig.serve();
        int restarted = rig.serve();
        AtomicInteger connections = new AtomicInteger();
        Relay front = rig.own(new Relay(() -> connections.getAndIncrement() == 0 ? old : restarted, Relay.UNTOUCHED));
        Path file = rig.write("a", TEXT);
        Object[] flags = {"--secure-channels", 2, "--retries", 1};

        Finished sent = stream
                ? Sends.pipe(rig, front.port(), Files.readAllBytes(file), "a", flags)
                : Sends.send(rig, front.port(), "--secure-channels", 2, "--retries", 1, file);

        assertThat(assertDone(sent).err()).contains("names no session", "retry 1 of 1");
        assertThat(rig.inbox().resolve("a")).hasContent(TEXT);
    }

    @Test
    void aSwallowedPlainChannelMovesASendToTlsWithoutRetries() throws Exception {
        Finished sent = Sends.send(rig, afterPlainJoin(true), "--public", rig.write("a", TEXT));

        assertThat(assertDone(sent).err()).hasLineCount(1).contains("plain channel 0 stalled", "goes over TLS");
        assertThat(rig.inbox().resolve("a")).hasContent(TEXT);
    }

    @Test
    void aSwallowedPlainChannelMovesAGetToTls() throws Exception {
        Files.writeString(rig.inbox().resolve("a"), TEXT);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        rig.client(afterPlainJoin(true), client -> client.allowClear(true).timeout(Duration.ofSeconds(2)))
                .get("a", Channels.newChannel(out));

        assertThat(out).hasToString(TEXT);
        assertThat(rig.notes).singleElement().asString().contains("goes over TLS");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void aPlainChannelThatIsAlwaysCutIsGivenUpBeforeTheRetriesAre(int retries) throws Exception {
        Finished sent = Sends.send(rig, afterPlainJoin(false), "--public", "--retries", retries, rig.write("a", TEXT));

        assertThat(assertDone(sent).err()).contains("goes over TLS").doesNotContain("retry 3");
        assertThat(rig.inbox().resolve("a")).hasContent(TEXT);
    }

    @Test
    void aStreamThatHasBeenReadIsNeverSentAgain() throws Exception {
        Finished sent = Sends.pipe(rig, afterPlainJoin(false), new byte[] {'a'}, "a", "--public", "--retries", 3);

        assertFails(sent, 3, "--secure-only");
        assertThat(rig.inbox().resolve("a")).doesNotExist();
    }

    /** Returns the port of a relay that lets plain channels join, and then swallows their frames or cuts them. */
    private int afterPlainJoin(boolean swallow) throws IOException {
        int port = rig.serve(server ->
                        server.timeout(Duration.ofSeconds(2)).allowGet(true).marking(Marking.allPublic()))
                .address()
                .getPort();
        Relay.Pump pump = (flow, from, to) -> {
            if (flow.secure()) {
                from.transferTo(to);
                return;
            }
            to.write(from.readNBytes(flow.toServer() ? PlainJoin.OPENING_BYTES : PlainJoin.NONCE_BYTES));
            to.write(from.readNBytes(SessionSecret.PROOF_BYTES));
            if (swallow) from.transferTo(OutputStream.nullOutputStream());
            else from.readByte();
        };
        return rig.own(new Relay(port, pump)).port();
    }

    private static Greeting.Hello hello(Attempt attempt) {
        return new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, Set.of(Feature.ATTEMPTS), attempt);
    }

    private static Backend beforeCommit(Backend real, Runnable action) {
        Class<?>[] types = {Backend.class};
        return (Backend) Proxy.newProxyInstance(Backend.class.getClassLoader(), types, (proxy, method, arguments) -> {
            if (method.getName().equals("commit")) action.run();
            // A commit that has got this far is past its last look at the session.
            if (method.getName().equals("within"))
                return beforeCommit(real.within((String) arguments[0], Cancellation.NEVER), action);
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
