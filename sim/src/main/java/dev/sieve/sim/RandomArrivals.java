package dev.sieve.sim;

import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.apache.commons.rng.simple.RandomSource;

/** A Poisson stream of bursts. With bursts of one, it is the plain Poisson stream. */
final class RandomArrivals extends Arrivals {
    static final RandomArrivals POISSON = new RandomArrivals(1);

    private final double meanBurst;

    RandomArrivals(double meanBurst) {
        this.meanBurst = meanBurst;
    }

    @Override
    LongSupplier times(double rate, long seed) {
        UniformRandomProvider random = RandomSource.XO_SHI_RO_256_PP.create(seed);
        ContinuousSampler gapSeconds = ZigguratSampler.Exponential.of(random, meanBurst / rate);
        return new LongSupplier() {
            private long time;

            @Override
            public long getAsLong() {
                boolean startsBurst = meanBurst == 1 || random.nextDouble() * meanBurst < 1;
                if (startsBurst) time += VirtualTime.nanos(gapSeconds.sample());
                return time;
            }
        };
    }

    @Override
    double megabytes(int first, int count, double usual) {
        return count * usual;
    }
}
