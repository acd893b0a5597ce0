package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares the second night of a mirror, when little has changed, across a link with delay. */
@Command(
        name = "night",
        description = "Times the second night of a database and a table against rsync, across a long link. Needs root.",
        sortOptions = false)
public final class NightCommand implements Callable<Integer> {
    private record Night(double seconds, double wireMegabytes) {}

    @Option(
            names = "--link",
            paramLabel = "MS:MBIT[:LOSS]",
            description = "Round trip, rate, and loss in percent (default: ${DEFAULT-VALUE}).")
    private String point = "20:100";

    @Option(names = "--tools", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Tool> tools = List.of(Tool.SIEVE_SECURE, Tool.RSYNC_SSH);

    @Option(names = "--megabytes", description = "The size of both files together (default: ${DEFAULT-VALUE}).")
    private int megabytes = 280;

    @Option(names = "--row-bytes", description = "The size of a row of the database (default: ${DEFAULT-VALUE}).")
    private int rowBytes = 1300;

    @Option(
            names = "--rounds",
            description = "Timed copies by each tool, after one to warm up (default: ${DEFAULT-VALUE}).")
    private int rounds = 5;

    @Option(names = "--target", description = "Where the copy lies: ${COMPLETION-CANDIDATES} (default: tmpfs).")
    private Target target = Target.TMPFS;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1 || rowBytes < 1 || rowBytes > 4000)
            throw new IOException("--megabytes must be at least 1, and --row-bytes from 1 to 4000");
        Programs.require("sqlite3", "cp");
        LinkShape shape = LinkShape.fromOption("--link", point);
        Table table = new Table(
                "The second night across " + shape, "tool", "rounds", "median s", "min s", "max s", "MB on the wire");
        try (LongLink link = new LongLink(shape, 1500);
                Scratch sources = new Scratch(places.tmpfs);
                Site site = new Site(places.of(target), sources.path(), places.launcher, null, link)) {
            Path first = sources.folder("first");
            Path second = sources.folder(Workload.NAME);
            long bytes = NightData.write(first, second, megabytes, rowBytes);
            List<String> notes = new ArrayList<>(List.of(
                    Machine.describe() + ".",
                    places.describe(target),
                    "The files have " + bytes / Texts.MEGABYTE + " MB."));
            List<Tool> field = site.ready(tools, notes);
            Rounds.Trial<Tool, Night> night = tool -> {
                Scratch.empty(site.inbox());
                site.run(words("cp -a %s %s", first, site.inbox().resolve(Workload.NAME)));
                site.run(words("sync -f %s", site.inbox()));
                Pages.touch(sources, bytes);
                long before = link.carriedBytes();
                double seconds = Copy.measure(site, tool, second, false).seconds();
                return new Night(seconds, (double) (link.carriedBytes() - before) / Texts.MEGABYTE);
            };
            Rounds.interleave(field, 1, night);
            Rounds.interleave(field, rounds, night).forEach((tool, nights) -> {
                Sample seconds = Sample.of(nights, Night::seconds);
                table.row(
                        tool.toString(),
                        seconds.count(),
                        seconds.median(),
                        seconds.min(),
                        seconds.max(),
                        Sample.of(nights, Night::wireMegabytes).median());
            });
            notes.forEach(table::note);
        }
        System.out.print(table.write(output.folder("night"), "night"));
        return 0;
    }
}
