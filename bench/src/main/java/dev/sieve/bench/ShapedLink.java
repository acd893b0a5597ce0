package dev.sieve.bench;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * A relay on loopback whose connections share one rate, so that a slow link needs no privileges. It adds no latency of
 * its own. It also reads, from each TLS server's hello, which cipher suite was really chosen.
 */
public final class ShapedLink implements Closeable {
    private static final int SLICE_BYTES = 16 * 1024;

    /** Left to itself, loopback would queue megabytes, and no sender would ever notice a slow link. */
    private static final int QUEUE_BYTES = 128 * 1024;

    private static final int HANDSHAKE_RECORD = 0x16;
    private static final int SERVER_HELLO = 2;
    private static final int SESSION_ID_AT = 43;
    private static final Map<Integer, String> SUITES = Map.of(
            0x1301, "TLS_AES_128_GCM_SHA256",
            0x1302, "TLS_AES_256_GCM_SHA384",
            0x1303, "TLS_CHACHA20_POLY1305_SHA256",
            0xc008, "TLS_ECDHE_ECDSA_WITH_3DES_EDE_CBC_SHA",
            0xc00a, "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA");

    private final ServerSocket listener = new ServerSocket();
    private final ExecutorService threads = Executors.newCachedThreadPool(new DefaultThreadFactory("link", true));
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<String> suites = ConcurrentHashMap.newKeySet();
    private final TokenBucket bucket;
    private final int serverPort;

    public ShapedLink(int serverPort, int megabitsPerSecond) throws IOException {
        this.serverPort = serverPort;
        bucket = new TokenBucket(megabitsPerSecond, System.nanoTime());
        listener.setReceiveBufferSize(QUEUE_BYTES);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns the names of the cipher suites seen so far, joined by commas. */
    public String cipherSuites() {
        return String.join(", ", new TreeSet<>(suites));
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                open.add(client);
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                open.add(server);
                threads.execute(() -> carry(client, server, false));
                threads.execute(() -> carry(server, client, true));
            }
        } catch (IOException | java.util.concurrent.RejectedExecutionException closed) {
            close();
        }
    }

    private void carry(Socket from, Socket to, boolean fromServer) {
        byte[] slice = new byte[SLICE_BYTES];
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            boolean first = true;
            for (int length = in.read(slice); length > 0; length = in.read(slice)) {
                if (fromServer && first) noteSuite(ByteBuffer.wrap(slice, 0, length));
                first = false;
                long due = bucket.reserve(length, System.nanoTime());
                while (due > System.nanoTime()) LockSupport.parkNanos(due - System.nanoTime());
                to.getOutputStream().write(slice, 0, length);
            }
        } catch (IOException expected) {
            // The ends report a lost connection themselves.
        } finally {
            hangUp(from);
            hangUp(to);
        }
    }

    /** The layout is that of RFC 8446, 4.1.3, and the same in TLS 1.2. A plain channel's first answer is shorter. */
    private void noteSuite(ByteBuffer hello) {
        if (hello.limit() <= SESSION_ID_AT || hello.get(0) != HANDSHAKE_RECORD || hello.get(5) != SERVER_HELLO) return;
        int suiteAt = SESSION_ID_AT + 1 + Byte.toUnsignedInt(hello.get(SESSION_ID_AT));
        if (suiteAt + Short.BYTES > hello.limit()) return;
        int suite = Short.toUnsignedInt(hello.getShort(suiteAt));
        suites.add(SUITES.getOrDefault(suite, "0x" + Integer.toHexString(suite)));
    }

    private void hangUp(Closeable socket) {
        try {
            socket.close();
        } catch (IOException expected) {
            // It is of no more use either way.
        }
        open.removeIf(Socket::isClosed);
    }

    @Override
    public void close() {
        hangUp(listener);
        open.forEach(this::hangUp);
        threads.shutdown();
    }
}
