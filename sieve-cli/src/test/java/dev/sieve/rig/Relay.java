package dev.sieve.rig;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/** A port forward on loopback that can record, alter, block or cut what passes through it. */
public final class Relay implements AutoCloseable {
    /** Moves one direction of one connection. Returning or throwing closes the connection. */
    public interface Pump {
        void run(Flow flow, DataInputStream from, OutputStream to) throws IOException;
    }

    /** One direction of the connection with this number. */
    public record Flow(int connection, boolean secure, boolean toServer) {}

    public static final Pump UNTOUCHED = (flow, from, to) -> from.transferTo(to);

    private static final int TLS_HANDSHAKE = 22;

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final IntSupplier serverPort;
    private final Pump pump;

    public Relay(int serverPort, Pump pump) throws IOException {
        this(() -> serverPort, pump);
    }

    /** Asks for the server's port at each connection. */
    public Relay(IntSupplier serverPort, Pump pump) throws IOException {
        this.serverPort = serverPort;
        this.pump = pump;
        threads.execute(this::accept);
    }

    /** Returns a relay that adds up the bytes of both directions. */
    public static Relay counting(int serverPort, AtomicLong bytes) throws IOException {
        return new Relay(serverPort, (flow, from, to) -> {
            byte[] buffer = new byte[16 * 1024];
            for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                bytes.addAndGet(read);
                to.write(buffer, 0, read);
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes every connection, and goes on accepting new ones. */
    public void cut() {
        sockets.forEach(this::hangUp);
    }

    private void accept() {
        try {
            for (int connection = 0; ; connection++) {
                Socket client = listener.accept();
                sockets.add(client);
                int number = connection;
                threads.execute(() -> connect(number, client));
            }
        } catch (IOException | java.util.concurrent.RejectedExecutionException closed) {
            // The test is over.
        }
    }

    private void connect(int connection, Socket client) {
        try {
            java.io.PushbackInputStream fromClient = new java.io.PushbackInputStream(client.getInputStream());
            int first = fromClient.read();
            if (first < 0) throw new EOFException();
            fromClient.unread(first);
            boolean secure = first == TLS_HANDSHAKE;
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort.getAsInt());
            sockets.add(server);
            InputStream fromServer = server.getInputStream();
            threads.execute(() -> pass(new Flow(connection, secure, false), fromServer, server, client));
            pass(new Flow(connection, secure, true), fromClient, client, server);
        } catch (IOException | java.util.concurrent.RejectedExecutionException e) {
            hangUp(client);
        }
    }

    private void pass(Flow flow, InputStream in, Socket from, Socket to) {
        try {
            to.setTcpNoDelay(true);
            pump.run(flow, new DataInputStream(in), to.getOutputStream());
        } catch (IOException closed) {
            // Either end may hang up.
        } finally {
            hangUp(from);
            hangUp(to);
        }
    }

    private void hangUp(Socket socket) {
        try (socket) {
            sockets.remove(socket);
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        cut();
    }
}
