package dev.sieve.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Attempt;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Greeting;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Inlet;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.transport.AccountSocket;
import dev.sieve.internal.transport.Pipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The far end of one ssh connection, for the {@code sieve} command. It is no part of the API.
 *
 * <p>Sshd starts a process for each connection. The one that is greeted with HELLO runs the session, and listens at an
 * {@link AccountSocket}. One that is greeted with JOIN only relays its bytes to that socket.
 */
@Internal
public final class PipeServer implements AutoCloseable {
    /** For the last words to leave, and for a session that was stopped to put its files away. */
    private static final Duration LAST_WAIT = Duration.ofSeconds(3);

    private final ReadableByteChannel in;
    private final WritableByteChannel out;
    private final byte[] greeting;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile @Nullable ServerSession session;

    private PipeServer(ReadableByteChannel in, WritableByteChannel out, byte[] greeting) {
        this.in = in;
        this.out = out;
        this.greeting = greeting;
    }

    /** Starts on the choices for a client that is confined to a folder. */
    public static ServerBuilder builder(Path folder) {
        return new ServerBuilder(marker -> DiskBackend.serve(folder, true, marker), UnaryOperator.identity(), null);
    }

    /** Starts on the choices for a client that is confined to a store that is open already. */
    public static ServerBuilder builder(Backend stored, Backend incoming) {
        return new ServerBuilder(marker -> stored, same -> incoming, null);
    }

    /** Starts on the choices for a client that has the rights of the account. Relative paths start at {@code home}. */
    public static ServerBuilder builderForAccount(Path home) {
        return new ServerBuilder(marker -> DiskBackend.at(home), UnaryOperator.identity(), null)
                .account(new Account(home))
                .allowGet(true)
                .allowDelete(true)
                .unsafeLinks(true);
    }

    /**
     * Reads the client's greeting. If that joins another process's session, this carries the channel until it ends, and
     * returns null.
     */
    public static @Nullable PipeServer accept(ReadableByteChannel in, WritableByteChannel out)
            throws IOException, InterruptedException {
        byte[] greeting;
        try {
            greeting = Pipe.readGreeting(in);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "this command talks only to Sieve",
                    "use sieve send, get or ls with a place such as USER@HOST:PATH",
                    e);
        }
        if (!(Handshake.peek(greeting) instanceof Greeting.Join join)) return new PipeServer(in, out, greeting);
        try (in;
                SocketChannel socket = AccountSocket.connect(join.sessionId())) {
            socket.write(ByteBuffer.wrap(greeting));
            AccountSocket.relay(join.sessionId(), socket, in, out);
            return null;
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.REFUSED, "this account has no such session on this machine", e);
        }
    }

    /** Runs the session to its end. It throws only if the store cannot be opened; of all else the client hears. */
    public void serve(ServerBuilder choices, ServerListener.Client client) throws IOException {
        ServerOptions options = choices.options();
        Pipe pipe = new Pipe(in, out);
        Link.Settings settings = options.settingsForPipe();
        Handshake handshake = Handshake.accept(pipe, true, settings, id -> null);
        List<AccountSocket> sockets = new ArrayList<>();
        try (in) {
            try {
                handshake.receiveGreeting(greeting);
                run(options, client, pipe, handshake, sockets, settings);
            } catch (SieveException refusal) {
                handshake.refuse(refusal);
            } finally {
                pipe.close(false);
                sockets.forEach(AccountSocket::close);
                ended.complete(true);
            }
            await(pipe.written(), LAST_WAIT);
        }
    }

    private void run(
            ServerOptions options,
            ServerListener.Client client,
            Pipe pipe,
            Handshake handshake,
            List<AccountSocket> sockets,
            Link.Settings settings)
            throws SieveException {
        Link link = handshake.link();
        Attempt attempt = handshake.attempt();
        SessionEvents events = new SessionEvents(options.listener(), link, new AtomicInteger());
        ServerSession started = new ServerSession(options, link, List.of(), attempt, client, events);
        session = started;
        listen(link.sessionId(), visitor -> join(visitor, link, settings), sockets);
        if (attempt != null) {
            endEarlierAttempt(attempt);
            listen(attempt.series().getBytes(US_ASCII), visitor -> giveWay(visitor, attempt), sockets);
        }
        Inlet inlet = Pipe.join(handshake);
        Workers.once("sieve-pipe-reader", () -> pipe.feed(inlet, PipeServer::closedByPeer));
        started.run(new Turns(1, 1, options.timeout(), System::nanoTime), List.of());
    }

    private static void listen(byte[] secret, Consumer<SocketChannel> visit, List<AccountSocket> sockets) {
        try {
            sockets.add(AccountSocket.listen(secret, visit));
        } catch (IOException | UnsupportedOperationException e) {
            // The temporary folder may be read-only. The session then has this one connection.
        }
    }

    private static void join(SocketChannel visitor, Link link, Link.Settings settings) {
        Pipe pipe = new Pipe(visitor, visitor);
        Handshake handshake =
                Handshake.accept(pipe, true, settings, id -> Arrays.equals(id, link.sessionId()) ? link : null);
        try {
            handshake.receiveGreeting(Pipe.readGreeting(visitor));
            if (handshake.isFirst()) throw Handshake.unknownSession();
            pipe.feed(Pipe.join(handshake), PipeServer::closedByPeer);
        } catch (IOException e) {
            handshake.refuse(Faults.of(e));
        } finally {
            pipe.close(false);
        }
    }

    /**
     * On a line that has gone dead, the process of an earlier attempt still holds the partial files. It is shown our
     * greeting, and hangs up when it has let go of them.
     */
    private void endEarlierAttempt(Attempt attempt) {
        if (attempt.number() <= 1) return;
        try (SocketChannel earlier = AccountSocket.connect(attempt.series().getBytes(US_ASCII))) {
            earlier.write(ByteBuffer.wrap(greeting));
            earlier.read(ByteBuffer.allocate(1));
        } catch (IOException e) {
            // Usually it has ended by itself.
        }
    }

    private void giveWay(SocketChannel visitor, Attempt own) {
        try (visitor) {
            if (Handshake.peek(Pipe.readGreeting(visitor)) instanceof Greeting.Hello hello
                    && hello.attempt() != null
                    && hello.attempt().follows(own)) {
                stop(SessionTable.replaced(), Duration.ofDays(1));
            }
        } catch (IOException e) {
            // The visitor has gone, and this session ends when its client does.
        }
    }

    private void stop(SieveException cause, Duration limit) {
        ServerSession running = session;
        if (running == null) return;
        running.stopNow(cause);
        await(ended, limit);
    }

    private static void await(Future<?> event, Duration limit) {
        try {
            event.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The line is dead, or a disk hangs. Neither may keep the process for ever.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static SieveException closedByPeer() {
        return Faults.lost("an ssh connection was closed");
    }

    /** Stops the session from another thread, and leaves its files resumable. */
    @Override
    public void close() {
        stop(new SieveException(SieveException.Kind.CONNECTION, "it was stopped; run it again to resume"), LAST_WAIT);
    }
}
