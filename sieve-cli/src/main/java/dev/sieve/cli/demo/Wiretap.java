package dev.sieve.cli.demo;

import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.MonitorListener;
import dev.sieve.monitor.internal.Relay;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** An eavesdropper on loopback: a monitor's relay that also records all that goes either way. */
final class Wiretap implements AutoCloseable, MonitorListener {
    /** One connection. */
    record Recording(ByteArrayOutputStream toServer, ByteArrayOutputStream toClient) {}

    private final List<Recording> recordings = new CopyOnWriteArrayList<>();
    private final Relay relay;
    private volatile @Nullable Path view;

    Wiretap(InetSocketAddress server, Path views) throws IOException {
        Relay.Taps monitor = new Monitor(views, Long.MAX_VALUE, null, this).taps(false);
        relay = new Relay(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                server,
                (toServer, toClient, cut) -> recording(monitor.open(toServer, toClient, cut)),
                note -> {});
    }

    private Relay.Tap recording(Relay.Tap next) {
        Recording recording = new Recording(new ByteArrayOutputStream(), new ByteArrayOutputStream());
        recordings.add(recording);
        return new Relay.Tap() {
            @Override
            public void pass(boolean toServer, byte[] bytes, int length) throws IOException {
                (toServer ? recording.toServer() : recording.toClient()).write(bytes, 0, length);
                next.pass(toServer, bytes, length);
            }

            @Override
            public void close() {
                next.close();
            }
        };
    }

    int port() {
        return relay.address().getPort();
    }

    List<Recording> recordings() {
        return recordings;
    }

    /** Returns the view of the last document. */
    String view() throws IOException {
        Path file = view;
        if (file == null) throw new IOException("the monitor saw no document");
        return Files.readString(file);
    }

    @Override
    public void onDocument(Seen document) {
        view = document.file();
    }

    @Override
    public void close() {
        relay.close();
    }
}
