package dev.sieve.bench.peers;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares whole processes, with their default flags, across links with delay. */
@Command(
        name = "link",
        description = "Times Sieve against scp, rsync, rclone and bare TCP across a long link. Needs root.",
        sortOptions = false)
public final class LinkCommand implements Callable<Integer> {
    /** Faster than this, small packets would cost the link itself a core. */
    private static final int JUMBO_ABOVE_MEGABITS = 300;

    private static final int WARM_UP_FRACTION = 20;

    @Option(
            names = "--points",
            split = ",",
            paramLabel = "MS:MBIT[:LOSS]",
            defaultValue = "2:1000,20:1000,50:1000,100:1000,200:1000,20:100,200:300,100:1000:0.1",
            description = "Round trip, rate, and loss in percent (default: ${DEFAULT-VALUE}).")
    private List<String> points = new ArrayList<>();

    @Option(names = "--tools", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Tool> tools = List.of(
            Tool.SIEVE_SECURE,
            Tool.SIEVE_MARKED,
            Tool.SIEVE_GET,
            Tool.SCP,
            Tool.RSYNC_SSH,
            Tool.RCLONE,
            Tool.TCP,
            Tool.SIEVE_SECURE_BASELINE,
            Tool.SIEVE_MARKED_BASELINE,
            Tool.SIEVE_GET_BASELINE);

    @Option(names = "--megabytes", description = "The size of the file (default: as many as the link has Mbit/s).")
    private @Nullable Integer megabytes;

    @Option(names = "--rounds", description = "Timed copies by each tool, after a small one to warm up (default: 3).")
    private int rounds = 3;

    @Option(
            names = "--baseline",
            paramLabel = "PROGRAM",
            description = "The launcher of another build, for the baseline tools.")
    private @Nullable Path baseline;

    @Option(names = "--report-only", description = "Measure nothing; merge the points that are there.")
    private boolean reportOnly;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (rounds < 1 || (megabytes != null && megabytes < 1))
            throw new IOException("--megabytes and --rounds must be at least 1");
        List<LinkShape> shapes = new ArrayList<>();
        for (String point : points) shapes.add(LinkShape.fromOption("--points", point));
        Path parts = output.folder("link/parts");
        for (LinkShape shape : reportOnly ? List.<LinkShape>of() : shapes) {
            new LinkReport.Point(shape, measure(shape)).write(parts);
        }
        System.out.print(LinkReport.write(parts, output.folder("link")));
        return 0;
    }

    private Part measure(LinkShape shape) throws IOException {
        String started = Instant.now().toString();
        int size = megabytes == null ? shape.megabits() : megabytes;
        try (LongLink link = new LongLink(shape, shape.megabits() > JUMBO_ABOVE_MEGABITS ? 9000 : 1500);
                Scratch sources = new Scratch(places.tmpfs);
                Site site = new Site(places.tmpfs, sources.path(), places.launcher, baseline, link)) {
            List<String> notes =
                    new ArrayList<>(List.of(Machine.describe() + ".", "TCP used " + link.congestionControl() + "."));
            List<Tool> field = site.ready(tools, notes);
            if (field.isEmpty())
                throw new IOException("none of " + tools + " can run; install them, or give --baseline");
            Path source = sources.path().resolve(Workload.NAME);
            List<Copy> copies = new ArrayList<>();

            Workload.LARGE.generate(source, Math.max(1, size / WARM_UP_FRACTION), 0);
            for (Tool tool : field) {
                Scratch.empty(site.inbox());
                copies.add(Copy.measure(site, tool, source, true));
            }
            Files.delete(source);

            long bytes = Workload.LARGE.generate(source, size, 0);
            Rounds.interleave(field, rounds, tool -> {
                Scratch.empty(site.inbox());
                Pages.touch(sources, bytes);
                Copy copy = Copy.measure(site, tool, source, false);
                copies.add(copy);
                return Table.shown(copy.seconds()) + " s across " + shape;
            });
            return new Part(Workload.LARGE, Target.TMPFS, bytes, started, notes, copies);
        }
    }
}
