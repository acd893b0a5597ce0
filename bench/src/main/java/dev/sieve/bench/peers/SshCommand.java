package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares Sieve over ssh with scp, through the same sshd and with the cipher that ssh picks by itself. */
@Command(
        name = "ssh",
        description = "Times Sieve over ssh against scp: one small file, loopback, and a long link (which needs root).",
        sortOptions = false)
public final class SshCommand implements Callable<Integer> {
    private static final LinkShape LONG_LINK = new LinkShape(100, 1000, 0);
    private static final int JUMBO_BYTES = 9000;
    private static final List<Tool> TOOLS = List.of(Tool.SIEVE_SSH, Tool.SCP_CHACHA);

    enum Case {
        ONE,
        LOOPBACK,
        LINK
    }

    @Option(names = "--cases", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Case> cases = List.of(Case.values());

    @Option(names = "--megabytes", description = "The size of the large file (default: 1000).")
    private int megabytes = 1000;

    @Option(names = "--rounds", description = "Timed copies by each tool, after a small one to warm up (default: 3).")
    private int rounds = 3;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1) throw new IOException("--megabytes must be at least 1");
        Table table = new Table(
                "Over ssh", "case", "MB", "Sieve, s", "scp, s", "times as fast", "Sieve's CPU, s", "scp's CPU, s");
        for (Case each : cases) {
            try (LongLink link = each == Case.LINK ? new LongLink(LONG_LINK, JUMBO_BYTES) : null) {
                measure(each, link == null ? Network.LOOPBACK : link, table);
            }
        }
        table.note("Medians of " + rounds + " copies into memory. CPU time is that of both ends. The link is "
                + LONG_LINK + ".");
        System.out.print(table.note(Machine.describe() + ".").write(output.folder("ssh"), "ssh"));
        return 0;
    }

    private void measure(Case which, Network network, Table table) throws IOException {
        try (Scratch sources = new Scratch(places.tmpfs);
                Site site = new Site(places.tmpfs, sources.path(), places.launcher, null, network)) {
            if (!site.ready(TOOLS, new ArrayList<>()).equals(TOOLS))
                throw new IOException("install OpenSSH's client and server");
            site.run(words("%s --prepare", site.launcher(Service.SSH)));
            Path source = sources.path().resolve(Workload.NAME);
            long bytes = Workload.ONE.generate(source, 1, 0);
            for (Tool tool : TOOLS) {
                Scratch.empty(site.inbox());
                Copy.measure(site, tool, source, false);
            }
            if (which != Case.ONE) {
                Files.delete(source);
                bytes = Workload.LARGE.generate(source, megabytes, 0);
            }
            long size = bytes;
            Map<Tool, List<Copy>> copies = Rounds.interleave(TOOLS, rounds, tool -> {
                Scratch.empty(site.inbox());
                Pages.touch(sources, size);
                return Copy.measure(site, tool, source, false);
            });
            List<Copy> sieve = copies.getOrDefault(Tool.SIEVE_SSH, List.of());
            List<Copy> scp = copies.getOrDefault(Tool.SCP_CHACHA, List.of());
            table.row(
                    which.name().toLowerCase(Locale.ROOT),
                    which == Case.ONE ? 1 : megabytes,
                    seconds(sieve),
                    seconds(scp),
                    seconds(scp) / seconds(sieve),
                    cpuSeconds(sieve),
                    cpuSeconds(scp));
        }
    }

    private static double seconds(List<Copy> copies) {
        return Sample.of(copies, Copy::seconds).median();
    }

    private static double cpuSeconds(List<Copy> copies) {
        return Sample.of(copies, copy -> copy.clientCpuSeconds() + copy.serverCpuSeconds())
                .median();
    }
}
