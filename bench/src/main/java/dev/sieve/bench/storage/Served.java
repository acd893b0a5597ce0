package dev.sieve.bench.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.bench.Region;
import dev.sieve.vault.internal.age.Input;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;

/** Reads from {@code sieve vault serve}, on a new connection each time. A bare socket adds the least of its own. */
record Served(URI url) implements Source {
    private static final int HEAD_BYTES = 4096;

    @Override
    public void readAll(String name, WritableByteChannel out) throws IOException {
        seek(name, 0, body -> Region.copy(body, out));
    }

    @Override
    public void seek(String name, long position, Visit visit) throws IOException {
        String request = "GET " + url.getRawPath() + "/" + name + " HTTP/1.1\r\nHost: " + url.getAuthority()
                + "\r\nRange: bytes=" + position + "-\r\nConnection: close\r\n\r\n";
        try (SocketChannel socket = SocketChannel.open(new InetSocketAddress(url.getHost(), url.getPort()))) {
            socket.write(US_ASCII.encode(request));
            ByteBuffer early = skipHead(socket);
            visit.accept(new ReadableByteChannel() {
                @Override
                public int read(ByteBuffer into) throws IOException {
                    return early.hasRemaining() ? Input.move(early, into) : socket.read(into);
                }

                @Override
                public boolean isOpen() {
                    return socket.isOpen();
                }

                @Override
                public void close() throws IOException {
                    socket.close();
                }
            });
        }
    }

    /** Returns what came of the body with it. */
    private static ByteBuffer skipHead(SocketChannel socket) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(HEAD_BYTES);
        String text = "";
        while (!text.contains("\r\n\r\n") && socket.read(start) > 0) {
            text = new String(start.array(), 0, start.position(), ISO_8859_1);
        }
        if (!text.startsWith("HTTP/1.1 206") || !text.contains("\r\n\r\n")) {
            throw new IOException(
                    "the server answered '" + text.lines().findFirst().orElse("") + "'");
        }
        return start.flip().position(text.indexOf("\r\n\r\n") + 4);
    }
}
