package dev.sieve.bench.thesis;

import dev.sieve.bench.Texts;
import java.time.Duration;
import java.util.List;

/** How much is measured. */
public enum Profile {
    /** Every point once, on files of a fiftieth of their size: a test of the instruments, and no measurement. */
    TINY(20_000, 0, 1, 1),
    QUICK(Texts.MEGABYTE, 3, 4, 20),
    FULL(Texts.MEGABYTE, 10, 10, 60);

    /** The length of the text of which file x-P holds x copies. */
    final int textBytes;

    final Duration warmUp;
    final int shapedRounds;
    final int unshapedRounds;

    Profile(int textBytes, int warmUpSeconds, int shapedRounds, int unshapedRounds) {
        this.textBytes = textBytes;
        this.warmUp = Duration.ofSeconds(warmUpSeconds);
        this.shapedRounds = shapedRounds;
        this.unshapedRounds = unshapedRounds;
    }

    /** Chooses between the values of a short run and all of the thesis's. */
    <T> List<T> choose(List<T> few, List<T> all) {
        return this == FULL ? all : few;
    }
}
