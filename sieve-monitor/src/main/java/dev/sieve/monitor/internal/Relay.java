package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transport.Acceptor;
import dev.sieve.internal.transport.Addresses;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Passes connections on to one server, each through a {@link Tap}. A connection has a thread for each direction. */
public final class Relay implements AutoCloseable {
    /** A connection may hold a frame or two in each direction. More connections than this wait to be accepted. */
    private static final int MAX_CONNECTIONS =
            Acceptor.affordable((int) Math.min(1024, Runtime.getRuntime().maxMemory() / (4 << 20)), 4);

    private static final int BUFFER_BYTES = 128 * 1024;
    private static final int CONNECT_MILLIS = 30_000;
    private static final int QUIET_MILLIS = 250;

    /** How long one direction may go on after the other has ended. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Sees the bytes of one connection, and writes them on. If it throws, the connection is closed. */
    public interface Tap {
        void pass(boolean toServer, byte[] bytes, int length) throws IOException;

        /** Nothing has come in one direction for a moment. */
        default void onQuiet() throws IOException {}

        /** Both directions have ended. */
        default void close() {}
    }

    /** Makes the tap of each connection. */
    public interface Taps {
        Tap open(OutputStream toServer, OutputStream toClient, Runnable cut);
    }

    private final ServerSocket listener;
    private final InetSocketAddress server;
    private final Taps taps;
    private final Consumer<String> notes;
    private final ExecutorService threads = Workers.unbounded("sieve-relay");
    private final Semaphore places = new Semaphore(MAX_CONNECTIONS);
    private final Set<Passage> passages = ConcurrentHashMap.newKeySet();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean serverFails;

    public Relay(InetSocketAddress listen, InetSocketAddress server, Taps taps, Consumer<String> notes)
            throws IOException {
        this.server = server;
        this.taps = taps;
        this.notes = notes;
        listener = new ServerSocket();
        try {
            listener.setReuseAddress(true);
            listener.bind(listen, MAX_CONNECTIONS);
        } catch (IOException e) {
            listener.close();
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "cannot listen on " + Addresses.format(listen) + ": " + Causes.of(e),
                    "choose another address or port",
                    e);
        }
        threads.execute(this::accept);
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    private void accept() {
        try {
            while (!listener.isClosed()) {
                places.acquire();
                try {
                    Passage passage = new Passage(listener.accept());
                    passages.add(passage);
                    passage.start(passage::connect);
                } catch (IOException closedOrOutOfFiles) {
                    places.release();
                    if (closed.await(QUIET_MILLIS, TimeUnit.MILLISECONDS)) return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Cuts every connection, and waits a moment for their taps to close. */
    @Override
    public synchronized void close() {
        try {
            listener.close();
            threads.shutdown();
            passages.forEach(Passage::cut);
            threads.awaitTermination(LINGER_NANOS, TimeUnit.NANOSECONDS);
        } catch (IOException alreadyClosed) {
            // It accepts nothing either way.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            closed.countDown();
        }
    }

    /** One connection from a client, with its twin to the server. */
    private final class Passage {
        private final Socket client;
        private final Socket onward = new Socket();
        private final AtomicInteger running = new AtomicInteger();
        private volatile Tap tap = (toServer, bytes, length) -> {};
        private volatile long halfClosedNanos;
        private volatile boolean halfClosed;

        Passage(Socket client) {
            this.client = client;
        }

        void start(Runnable task) {
            running.incrementAndGet();
            try {
                threads.execute(() -> {
                    try {
                        task.run();
                    } finally {
                        ended();
                    }
                });
            } catch (RejectedExecutionException relayClosed) {
                cut();
                ended();
            }
        }

        void connect() {
            try {
                onward.connect(server, CONNECT_MILLIS);
                serverFails = false;
                tap = taps.open(onward.getOutputStream(), client.getOutputStream(), this::cut);
            } catch (IOException e) {
                if (!serverFails && !listener.isClosed())
                    notes.accept("cannot reach " + Addresses.format(server) + ": " + Causes.of(e)
                            + "; check that sieve serve runs there");
                serverFails = true;
                return;
            }
            start(() -> pump(onward, client));
            pump(client, onward);
        }

        private void pump(Socket from, Socket to) {
            boolean orderly = false;
            try {
                to.setTcpNoDelay(true);
                from.setKeepAlive(true);
                from.setSoTimeout(QUIET_MILLIS);
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int length = read(from, buffer); length >= 0; length = read(from, buffer)) {
                    if (length > 0) tap.pass(from.equals(client), buffer, length);
                    else tap.onQuiet();
                }
                to.shutdownOutput();
                halfClosedNanos = System.nanoTime();
                halfClosed = true;
                orderly = true;
            } catch (IOException broken) {
                // Either end may hang up, and the other then has to notice.
            } finally {
                if (!orderly) cut();
            }
        }

        private int read(Socket from, byte[] buffer) throws IOException {
            try {
                return from.getInputStream().read(buffer);
            } catch (SocketTimeoutException quiet) {
                return halfClosed && System.nanoTime() - halfClosedNanos > LINGER_NANOS ? -1 : 0;
            }
        }

        void cut() {
            try (client;
                    onward) {
                halfClosed = true;
            } catch (IOException alreadyBroken) {
                // They are closed either way.
            }
        }

        private void ended() {
            if (running.decrementAndGet() > 0) return;
            cut();
            passages.remove(this);
            places.release();
            tap.close();
        }
    }
}
