package dev.sieve.internal.mark;

import java.util.Arrays;

/** Divides a chunk into runs that are secret and public in turn. No run is empty. */
public final class Runs {
    private int[] ends = new int[4];
    private int count;
    private boolean firstSecret;

    Runs() {}

    static Runs single(boolean secret, int length) {
        Runs runs = new Runs();
        runs.extendTo(length, secret);
        return runs;
    }

    /** Marks all that is not yet marked before {@code end}. */
    void extendTo(int end, boolean secret) {
        if (end <= start(count)) return;
        if (count == 0) firstSecret = secret;
        if (count == 0 || isSecret(count - 1) != secret) count++;
        if (count > ends.length) ends = Arrays.copyOf(ends, 4 * ends.length);
        ends[count - 1] = end;
    }

    public int count() {
        return count;
    }

    public int start(int run) {
        return run == 0 ? 0 : ends[run - 1];
    }

    public int end(int run) {
        return ends[run];
    }

    public boolean isSecret(int run) {
        return firstSecret == ((run & 1) == 0);
    }

    public int bytes(boolean secret) {
        int bytes = 0;
        for (int run = firstSecret == secret ? 0 : 1; run < count; run += 2) bytes += end(run) - start(run);
        return bytes;
    }
}
