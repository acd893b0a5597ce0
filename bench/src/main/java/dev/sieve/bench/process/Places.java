package dev.sieve.bench.process;

import dev.sieve.bench.Checkout;
import dev.sieve.bench.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that say which program is measured, and where files lie. */
public final class Places {
    @Option(names = "--sieve", paramLabel = "PROGRAM", description = "The launcher (default: this checkout's).")
    public Path launcher = Checkout.root().resolve("sieve");

    @Option(names = "--tmpfs", paramLabel = "DIR", description = "A folder in memory (default: ${DEFAULT-VALUE}).")
    public Path tmpfs = Scratch.memory();

    @Option(names = "--disk", paramLabel = "DIR", description = "A folder on disk (default: ${DEFAULT-VALUE}).")
    public Path disk = Path.of("/var/tmp");

    public Path of(Target target) {
        return target == Target.TMPFS ? tmpfs : disk;
    }

    /** Names the file system, which need not be what the option says. */
    public String describe(Target target) throws IOException {
        return "\"" + target + "\" is a file system of type "
                + Files.getFileStore(of(target)).type() + ".";
    }
}
