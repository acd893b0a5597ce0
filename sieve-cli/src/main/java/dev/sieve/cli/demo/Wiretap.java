package dev.sieve.cli.demo;

import dev.sieve.internal.os.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import org.apache.commons.io.input.TeeInputStream;

/** An eavesdropper on loopback: it passes connections on to a server, and records all that goes either way. */
final class Wiretap implements AutoCloseable {
    /** One connection. */
    record Recording(ByteArrayOutputStream toServer, ByteArrayOutputStream toClient) {}

    private final InetSocketAddress server;
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final List<Recording> recordings = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Workers.unbounded("sieve-tap");

    Wiretap(InetSocketAddress server) throws IOException {
        this.server = server;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    List<Recording> recordings() {
        return recordings;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket onward = new Socket(server.getAddress(), server.getPort());
                Recording recording = new Recording(new ByteArrayOutputStream(), new ByteArrayOutputStream());
                recordings.add(recording);
                threads.execute(() -> pass(client, onward, recording.toServer()));
                threads.execute(() -> pass(onward, client, recording.toClient()));
            }
        } catch (IOException closed) {
            // The demo is over.
        }
    }

    private static void pass(Socket from, Socket to, ByteArrayOutputStream record) {

        try (from;
                to) {
            to.setTcpNoDelay(true);
            new TeeInputStream(from.getInputStream(), record).transferTo(to.getOutputStream());
        } catch (IOException closed) {
            // Either end may hang up.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
