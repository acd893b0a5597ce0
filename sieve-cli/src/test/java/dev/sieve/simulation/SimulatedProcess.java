package dev.sieve.simulation;

import dev.sieve.internal.store.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;

/**
 * One life of a client or the server. Once it is dead, its disk and its sockets refuse it. Its code still runs to its
 * end, with no effect, which releases what the real product keeps in static fields.
 */
public final class SimulatedProcess {
    public final String name;
    final long id;
    final SimulatedDisk disk;
    private final List<Runnable> onDeath = new ArrayList<>();
    private boolean alive = true;
    private boolean lostPower;

    /** How many sessions it has, which bounds its memory. */
    public int sessions;

    /** The files and folders that it has open. */
    public int descriptors;

    SimulatedProcess(String name, long id, SimulatedDisk disk) {
        this.name = name;
        this.id = id;
        this.disk = disk;
    }

    public boolean isAlive() {
        return alive;
    }

    /** Says whether it died without its peers hearing of it. */
    boolean hasLostPower() {
        return lostPower;
    }

    public void onDeath(Runnable action) {
        onDeath.add(action);
    }

    void die(boolean powerCut) {
        if (!alive) return;
        alive = false;
        lostPower = powerCut;
        onDeath.forEach(Runnable::run);
    }
}
