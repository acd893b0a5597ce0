package dev.sieve.policy.internal.find;

import java.util.Arrays;
import java.util.Set;

/**
 * Collects what the detectors find, to pass it on afterwards. A sink that was called from each matcher would be
 * compiled into each, which keeps the JVM from its full speed for seconds.
 */
final class MatchBuffer {
    private final Set<Detector> wanted;
    private Detector[] detectors = new Detector[16];
    /** A start and an end for each of {@link #detectors}. */
    private int[] bounds = new int[2 * detectors.length];

    private int count;

    MatchBuffer(Set<Detector> wanted) {
        this.wanted = wanted;
    }

    boolean wants(Detector detector) {
        return wanted.contains(detector);
    }

    void found(Detector detector, int from, int to) {
        if (count == detectors.length) {
            detectors = Arrays.copyOf(detectors, 4 * count);
            bounds = Arrays.copyOf(bounds, 2 * detectors.length);
        }
        bounds[2 * count] = from;
        bounds[2 * count + 1] = to;
        detectors[count++] = detector;
    }

    void passOn(Finder.Sink sink) {
        for (int i = 0; i < count; i++) {
            if (wants(detectors[i])) sink.found(detectors[i].rule(), bounds[2 * i], bounds[2 * i + 1]);
        }
    }
}
