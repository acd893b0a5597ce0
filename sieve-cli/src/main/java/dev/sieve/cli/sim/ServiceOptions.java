package dev.sieve.cli.sim;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.internal.text.Printable;
import dev.sieve.sim.Service;
import dev.sieve.sim.Service.Distribution;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How long transfers take: the thesis's times or fitted ones, with any part replaced by a flag. */
final class ServiceOptions {
    private static final double DEFAULT_VARIATION = 0.5;

    @Option(names = "--setup-time", paramLabel = "T", description = "Time for each transfer (default: 778.25ms).")
    private @Nullable Duration setupTime;

    @Option(names = "--file-time", paramLabel = "T", description = "Time for each file (default: 154.75ms).")
    private @Nullable Duration fileTime;

    @Option(names = "--mb-time", paramLabel = "T", description = "Time for each megabyte (default: 0).")
    private @Nullable Duration megabyteTime;

    @Option(
            names = "--file-mb",
            paramLabel = "MB",
            description = "A file's size, unless a trace gives it (default: 1).")
    private @Nullable Double fileMegabytes;

    @Option(
            names = "--service",
            paramLabel = "SHAPE",
            converter = DistributionConverter.class,
            description = "How transfer times vary: fixed (default), exponential or lognormal.")
    private @Nullable Distribution distribution;

    @Option(
            names = "--service-cv",
            paramLabel = "X",
            description = "For lognormal times: the standard deviation divided by the mean (default: 0.5).")
    private @Nullable Double variation;

    @Option(
            names = "--fit",
            paramLabel = "FILE",
            description = "Fit the times to saved --json output of send or watch.")
    private @Nullable Path log;

    @Option(
            names = "--keep-session",
            description = "With --fit: leave out the time to connect, because a watcher stays connected.")
    private boolean keepSession;

    static final class DistributionConverter implements ITypeConverter<Distribution> {
        @Override
        public Distribution convert(String name) {
            for (Distribution shape : Distribution.values()) {
                if (shape.toString().equalsIgnoreCase(name)) return shape;
            }
            throw new TypeConversionException(
                    "'" + Printable.of(name) + "' is not a distribution; give fixed, exponential or lognormal");
        }
    }

    boolean isFitted() {
        return log != null;
    }

    Service service() throws SieveException {
        if (keepSession && log == null) throw Usage.error("--keep-session changes only a fit; add --fit FILE");
        Service base = log == null ? Service.THESIS : Service.fit(log, !keepSession);
        Distribution implied = variation == null ? base.distribution() : Distribution.LOGNORMAL;
        Distribution shape = Objects.requireNonNullElse(distribution, implied);
        if (variation != null && shape != Distribution.LOGNORMAL) {
            throw Usage.error("--service " + shape + " sets its own variation; leave out --service-cv");
        }
        return new Service(
                seconds(setupTime, base.setupSeconds()),
                seconds(fileTime, base.fileSeconds()),
                seconds(megabyteTime, base.megabyteSeconds()),
                Objects.requireNonNullElse(fileMegabytes, base.fileMegabytes()),
                shape,
                Objects.requireNonNullElse(variation, base.variation() > 0 ? base.variation() : DEFAULT_VARIATION));
    }

    private static double seconds(@Nullable Duration given, double otherwise) {
        return given == null ? otherwise : given.toNanos() / 1e9;
    }
}
