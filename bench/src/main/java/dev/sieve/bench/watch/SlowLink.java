package dev.sieve.bench.watch;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A forward on loopback with the rate and the delay of a long line, which then outweigh the machine's noise. */
final class SlowLink implements Closeable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final int serverPort;
    private final long delayNanos;
    private final double nanosPerByte;

    SlowLink(int serverPort, Duration oneWayDelay, double bytesPerSecond) throws IOException {
        this.serverPort = serverPort;
        delayNanos = oneWayDelay.toNanos();
        nanosPerByte = 1e9 / bytesPerSecond;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                threads.execute(() -> carry(client, server));
                threads.execute(() -> carry(server, client));
            }
        } catch (IOException | RejectedExecutionException closed) {
            // The run is over.
        }
    }

    /** What is on the line is bounded by the session's window. */
    @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its socket, which the other way notices.
    private void carry(Socket from, Socket to) {
        ScheduledExecutorService line = Executors.newSingleThreadScheduledExecutor();
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16 * 1024];
            long freeAt = System.nanoTime();
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                byte[] packet = Arrays.copyOf(buffer, length);
                freeAt = Math.max(freeAt, System.nanoTime()) + (long) (length * nanosPerByte);
                line.schedule(() -> deliver(packet, to), freeAt + delayNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (IOException closed) {
            // Either end may hang up.
        } finally {
            line.shutdownNow();
        }
    }

    private static @Nullable Void deliver(byte[] packet, Socket to) throws IOException {
        to.getOutputStream().write(packet);
        return null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
