package dev.sieve.internal.transport;

import dev.sieve.internal.os.Workers;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/**
 * A Unix socket at which one process of an account finds another. Both ends ask the system who their peer is, so no
 * other account gets through, not even root. Anyone can list the socket's name, so that is only a digest of the secret
 * by which it is found.
 */
public final class AccountSocket implements AutoCloseable {
    private static final int NAME_BYTES = 16;

    private final Path path;
    private final ServerSocketChannel socket;

    private AccountSocket(Path path, ServerSocketChannel socket) {
        this.path = path;
        this.socket = socket;
    }

    /** Listens, and runs {@code visit} on a new thread for each connection of this account. That closes it. */
    public static AccountSocket listen(byte[] secret, Consumer<SocketChannel> visit) throws IOException {
        Path path = pathOf(secret);
        ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            socket.bind(UnixDomainSocketAddress.of(path));
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
        AccountSocket listening = new AccountSocket(path, socket);
        Workers.once("sieve-joins", () -> listening.acceptAll(visit));
        return listening;
    }

    private void acceptAll(Consumer<SocketChannel> visit) {
        try {
            while (true) {
                SocketChannel visitor = socket.accept();
                if (isOwnAccount(visitor)) Workers.once("sieve-pipe-reader", () -> visit.accept(visitor));
                else visitor.close();
            }
        } catch (IOException e) {
            // It was closed. Whoever comes later finds no session, and goes on without.
        }
    }

    public static SocketChannel connect(byte[] secret) throws IOException {
        SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(pathOf(secret)));
        if (isOwnAccount(socket)) return socket;
        socket.close();
        throw new IOException("the socket is another account's");
    }

    /** Carries bytes both ways between a pair of streams and a socket from {@link #connect}, until its listener has done. */
    public static void relay(byte[] secret, SocketChannel socket, ReadableByteChannel in, WritableByteChannel out)
            throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        Workers.once("sieve-relay", () -> {
            copy(in, socket);
            try {
                socket.shutdownOutput();
            } catch (IOException e) {
                // The listener has gone already.
            }
        });
        Workers.once("sieve-relay", () -> {
            copy(socket, out);
            ended.countDown();
        });
        // On a dead line both threads may wait for ever, so it also looks whether the listener is still there.
        Path path = pathOf(secret);
        boolean over = false;
        while (!over) over = ended.await(1, TimeUnit.SECONDS) || !Files.exists(path);
    }

    private static void copy(ReadableByteChannel from, WritableByteChannel to) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(Streams.BUFFER_BYTES);
        try {
            while (from.read(buffer.clear()) >= 0) {
                buffer.flip();
                while (buffer.hasRemaining()) to.write(buffer);
            }
        } catch (IOException e) {
            // Each end of the session sees the stream stop, and reports it.
        }
    }

    private static boolean isOwnAccount(SocketChannel socket) {
        try {
            UserPrincipal own = Path.of("")
                    .getFileSystem()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByName(System.getProperty("user.name"));
            return socket.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(own);
        } catch (IOException | UnsupportedOperationException cannotTell) {
            return false;
        }
    }

    static Path pathOf(byte[] secret) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(secret);
            String name = "sieve-" + HexFormat.of().formatHex(digest, 0, NAME_BYTES) + ".socket";
            return Path.of(System.getProperty("java.io.tmpdir"), name);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    @Override
    public void close() {
        try (socket) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // Nobody listens at what is left, and nobody will use its name again.
        }
    }
}
