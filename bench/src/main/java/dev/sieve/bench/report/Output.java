package dev.sieve.bench.report;

import dev.sieve.bench.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that says where results go. */
public final class Output {
    @Option(names = "--out", paramLabel = "DIR", description = "Where results go (default: bench/results).")
    private Path folder = Checkout.root().resolve("bench/results");

    /** Returns the folder for one command's results, which it makes if need be. */
    public Path folder(String command) throws IOException {
        return Files.createDirectories(folder.resolve(command));
    }
}
