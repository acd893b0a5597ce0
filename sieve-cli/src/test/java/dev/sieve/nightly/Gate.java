package dev.sieve.nightly;

import dev.sieve.rig.Relay;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** A relay that holds one direction up after so many bytes, so that a fault strikes in the middle of a transfer. */
final class Gate implements AutoCloseable {
    private final boolean toServer;
    private final AtomicLong allowance;
    private final CountDownLatch opened = new CountDownLatch(1);
    private final Relay relay;

    Gate(Site server, boolean toServer, long bytes) throws IOException {
        this.toServer = toServer;
        allowance = new AtomicLong(bytes);
        relay = new Relay(server.port(), this::pump);
    }

    Relay relay() {
        return relay;
    }

    boolean isShut() {
        return allowance.get() < 0;
    }

    /** Lets everything pass from now on. */
    void open() {
        opened.countDown();
    }

    /** Breaks the connections that there are, and lets later ones pass. */
    void cut() {
        relay.cut();
        open();
    }

    private void pump(Relay.Flow flow, DataInputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[16 * 1024];
        for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
            try {
                if (flow.toServer() == toServer && allowance.addAndGet(-read) < 0) opened.await();
            } catch (InterruptedException closed) {
                return;
            }
            to.write(buffer, 0, read);
        }
    }

    @Override
    public void close() throws IOException {
        relay.close();
    }
}
