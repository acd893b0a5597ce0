package dev.sieve.client.watch;

import java.io.IOException;
import java.util.BitSet;

/**
 * The state in which each name was last delivered, as an open-addressed table of hashes: a map of a million names
 * would take several times the memory. Not thread-safe.
 */
final class DeliveryTable {
    static final long UNKNOWN = 0;
    static final int MAX_NAMES = 1_500_000;
    private static final int FIRST_SLOTS = 16;

    /** Takes a name's hash and its state. */
    interface Visitor {
        void visit(long key, long state) throws IOException;
    }

    private final int maxNames;
    private long[] keys = new long[FIRST_SLOTS];
    private long[] states = new long[FIRST_SLOTS];

    /** The slots that were used since the last whole scan ended. */
    private BitSet used = new BitSet();

    private int size;
    private boolean hasTurnedAway;

    DeliveryTable(int maxNames) {
        this.maxNames = maxNames;
    }

    /** Returns the state in which a name that still exists was delivered, or {@link #UNKNOWN}. */
    long stateOf(long key) {
        int slot = slotOf(key);
        if (keys[slot] == key) used.set(slot);
        return states[slot];
    }

    /** Says whether there was room. */
    boolean put(long key, long state) {
        if (keys[slotOf(key)] != key) {
            if (size == maxNames) {
                hasTurnedAway = true;
                return false;
            }
            if (size >= keys.length / 4 * 3) rebuild(2 * keys.length, true);
        }
        place(key, state, true);
        return true;
    }

    /** Says whether an unknown name may have been delivered all the same. */
    boolean hasGaps() {
        return hasTurnedAway;
    }

    /**
     * To be called after a scan that asked for every name. Names that are gone are forgotten only once room gets
     * short, so that a share which is unmounted for a while is still known when it returns.
     */
    void endScan() {
        if (size > maxNames / 2 && used.cardinality() < size) {
            rebuild(keys.length, false);
            hasTurnedAway = false;
        }
        used.clear();
    }

    int size() {
        return size;
    }

    void forEach(Visitor visitor) throws IOException {
        for (int slot = 0; slot < keys.length; slot++) {
            if (keys[slot] != 0) visitor.visit(keys[slot], states[slot]);
        }
    }

    private void rebuild(int slots, boolean keepUnused) {
        long[] oldKeys = keys;
        long[] oldStates = states;
        BitSet oldUsed = used;
        keys = new long[slots];
        states = new long[slots];
        used = new BitSet();
        size = 0;
        for (int slot = 0; slot < oldKeys.length; slot++) {
            boolean wasUsed = oldUsed.get(slot);
            if (oldKeys[slot] != 0 && (wasUsed || keepUnused)) place(oldKeys[slot], oldStates[slot], wasUsed);
        }
    }

    private void place(long key, long state, boolean isUsed) {
        int slot = slotOf(key);
        if (keys[slot] == 0) size++;
        keys[slot] = key;
        states[slot] = state;
        if (isUsed) used.set(slot);
    }

    private int slotOf(long key) {
        int mask = keys.length - 1;
        // Salted with the size: keys that come in another table's order would otherwise pile up in one run.
        int slot = (int) Hashes.of(key, mask) & mask;
        while (keys[slot] != 0 && keys[slot] != key) slot = (slot + 1) & mask;
        return slot;
    }
}
