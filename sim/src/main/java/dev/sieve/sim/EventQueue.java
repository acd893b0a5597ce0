package dev.sieve.sim;

/** The events that are still to happen, earliest first: a binary heap in two primitive arrays. */
final class EventQueue {
    private final long[] times;
    private final byte[] kinds;
    private int size;

    EventQueue(int capacity) {
        times = new long[capacity];
        kinds = new byte[capacity];
    }

    boolean isEmpty() {
        return size == 0;
    }

    long nextTime() {
        return times[0];
    }

    void add(long time, byte kind) {
        int hole = size++;
        while (hole > 0 && isBefore(time, times[(hole - 1) / 2])) {
            hole = fill(hole, (hole - 1) / 2);
        }
        times[hole] = time;
        kinds[hole] = kind;
    }

    /** Removes the earliest event and returns its kind. Events of the same instant come in no set order. */
    byte remove() {
        byte kind = kinds[0];
        int last = --size;
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && isBefore(times[child + 1], times[child])) child++;
            if (!isBefore(times[child], times[last])) break;
            hole = fill(hole, child);
        }
        fill(hole, last);
        return kind;
    }

    /** Moves an event into the hole and returns the hole that it leaves. */
    private int fill(int hole, int from) {
        times[hole] = times[from];
        kinds[hole] = kinds[from];
        return from;
    }

    private static boolean isBefore(long time, long other) {
        return time - other < 0; // The clock may wrap.
    }
}
