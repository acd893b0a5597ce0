package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One HTTP connection to loopback, which sends exactly what it is told and hides nothing that comes back. */
public final class Wire implements AutoCloseable {
    /** The body is shorter than its Content-Length if the server broke off. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    public record Answer(int status, Map<String, String> headers, byte[] body) {
        public String text() {
            return new String(body, UTF_8);
        }
    }

    private final Socket socket;
    private final InputStream in;

    public Wire(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        in = new BufferedInputStream(socket.getInputStream());
    }

    public Answer get(String target, String... headers) throws IOException {
        ask("GET", target, headers);
        return answer();
    }

    public void ask(String method, String target, String... headers) throws IOException {
        StringBuilder request = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        if (Stream.of(headers).noneMatch(header -> header.startsWith("Host:"))) request.append("Host: localhost\r\n");
        for (String header : headers) request.append(header).append("\r\n");
        send(request + "\r\n");
    }

    public void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    public Answer answer() throws IOException {
        Answer head = head();
        int length = Integer.parseInt(head.headers.getOrDefault("Content-Length", "0"));
        return new Answer(head.status, head.headers, in.readNBytes(length));
    }

    /** Reads a response as far as its body. */
    public Answer head() throws IOException {
        int status = Integer.parseInt(line().substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] parts = line.split(": ", 2);
            headers.put(parts[0], parts[1]);
        }
        return new Answer(status, headers, new byte[0]);
    }

    /** Waits for the server to close the connection or to send more, and says which. */
    public boolean isHungUp() throws IOException {
        try {
            return in.read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) throw new EOFException("the server hung up");
            line.append((char) c);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
