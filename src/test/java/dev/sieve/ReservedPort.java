package dev.sieve;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * Holds a port for a server that cannot pick one, or must come back on it. The socket never listens, so a server that
 * sets SO_REUSEADDR can; and until it is closed, the system gives the port to nobody who asks for a free one.
 */
public final class ReservedPort implements Closeable {
    private final Socket holder = new Socket();

    public ReservedPort() throws IOException {
        holder.setReuseAddress(true);
        holder.bind(new InetSocketAddress(0));
    }

    public int number() {
        return holder.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        holder.close();
    }
}
