package dev.sieve.bench.peers;

import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows that memory does not grow with the file. */
@Command(name = "memory", description = "Sends a marked file of over 4 GiB with -Xmx128m on both sides.")
public final class MemoryCommand implements Callable<Integer> {
    @Option(names = "--megabytes", split = ",", description = "The sizes to send (default: 100,4400).")
    private List<Integer> sizes = List.of(100, 4400);

    @Option(names = "--target", description = "Where the file and its copy lie: tmpfs or disk (default: disk).")
    private Target target = Target.DISK;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (Collections.min(sizes) < 1) throw new IOException("--megabytes must be at least 1");
        Table table = new Table(
                "Peak resident memory, with -Xmx128m", "file MB", "clear %", "client peak MB", "server peak MB");
        for (int megabytes : sizes) {
            try (Site site = new Site(places.of(target), places.launcher)) {
                Path source = site.file(Workload.NAME);
                long bytes = Workload.LARGE.generate(source, megabytes, 0);
                Copy copy = Copy.measure(site, Tool.SIEVE_MARKED_128M, source, true);
                table.row(megabytes, 100.0 * copy.clearBytes() / bytes, copy.clientMegabytes(), copy.serverMegabytes());
            }
        }
        table.note("Each size had a new server, and each copy was verified. " + Machine.describe() + ".");
        System.out.print(table.write(output.folder("memory"), "memory"));
        return 0;
    }
}
