package dev.sieve.transfer;

import dev.sieve.SieveException;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps a server's reasons for turning connections away. */
public final class Refusals implements ServerListener {
    private final BlockingQueue<String> reasons = new LinkedBlockingQueue<>();

    /** Starts a server that tells this listener, and returns its port. */
    public int serve(Rig rig) throws SieveException {
        return rig.serve(server -> server.listener(this)).address().getPort();
    }

    @Override
    public void onRefused(String address, String reason) {
        reasons.add(reason);
    }

    public String next() throws InterruptedException {
        return reasons.take();
    }
}
