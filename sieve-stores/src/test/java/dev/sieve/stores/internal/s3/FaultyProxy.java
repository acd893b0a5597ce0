package dev.sieve.stores.internal.s3;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;

/** Passes connections on to a port on loopback, and spoils one answer or one request when it is told to. */
final class FaultyProxy implements AutoCloseable {
    static final byte FILLER = (byte) 0xee;

    private static final String SLOW_DOWN = "<Error><Code>SlowDown</Code></Error>";
    private static final int CUT_AFTER_BYTES = 1 << 20;

    final AtomicBoolean throttle = new AtomicBoolean();
    final AtomicBoolean cut = new AtomicBoolean();

    /** Changes one byte of {@link #FILLER} in a request. No header holds that byte. */
    final AtomicBoolean corrupt = new AtomicBoolean();

    private final ServerSocket listening = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private interface Work {
        void run() throws IOException;
    }

    FaultyProxy(int target) throws IOException {
        background(() -> {
            while (!listening.isClosed()) {
                Socket client = listening.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                background(() -> ask(client, server));
                background(() -> answer(server, client));
            }
        });
    }

    int port() {
        return listening.getLocalPort();
    }

    private void ask(Socket client, Socket server) throws IOException {
        try (server) {
            byte[] buffer = new byte[64 * 1024];
            for (int bytes; (bytes = client.getInputStream().read(buffer)) >= 0; ) {
                if (buffer[bytes - 1] == FILLER && corrupt.getAndSet(false)) buffer[bytes - 1] = 0;
                server.getOutputStream().write(buffer, 0, bytes);
            }
        }
    }

    private void answer(Socket server, Socket client) throws IOException {
        try (client) {
            byte[] buffer = new byte[64 * 1024];
            long passed = 0;
            for (int bytes; (bytes = server.getInputStream().read(buffer)) >= 0; passed += bytes) {
                if (passed > CUT_AFTER_BYTES && cut.getAndSet(false)) return;
                if (throttle.getAndSet(false)) {
                    String head =
                            "HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: " + SLOW_DOWN.length();
                    client.getOutputStream().write((head + "\r\n\r\n" + SLOW_DOWN).getBytes(US_ASCII));
                    return;
                }
                client.getOutputStream().write(buffer, 0, bytes);
            }
        }
    }

    private static void background(Work work) {
        Workers.once("faulty-proxy", () -> {
            try {
                work.run();
            } catch (IOException closed) {
                // Either end has hung up.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listening.close();
    }
}
