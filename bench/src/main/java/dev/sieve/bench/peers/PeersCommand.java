package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;
import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares whole processes, start-up included, with servers that are already running. */
@Command(
        name = "peers",
        description = "Times Sieve against scp, rsync, rclone and a bare TCP copy.",
        sortOptions = false)
public final class PeersCommand implements Callable<Integer> {
    @Option(names = "--workloads", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Workload> workloads = List.of(Workload.values());

    @Option(names = "--tools", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Tool> tools = List.of(Tool.values());

    @Option(names = "--targets", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Target> targets = List.of(Target.values());

    @Option(names = "--megabytes", description = "The size of the large and the dense file (default: 2000).")
    private int megabytes = 2000;

    @Option(names = "--files", description = "The number of small files (default: 10000).")
    private int files = 10_000;

    @Option(names = "--unchanged-files", description = "The number of unchanged files (default: 200000).")
    private int unchangedFiles = 200_000;

    @Option(
            names = "--baseline",
            paramLabel = "PROGRAM",
            description = "The launcher of another build, for the baseline tools.")
    private @Nullable Path baseline;

    @Option(names = "--rounds", description = "Timed copies by each tool, after one to warm up (default: 5).")
    private int rounds = 5;

    @Option(names = "--report-only", description = "Measure nothing; merge the parts that are there.")
    private boolean reportOnly;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1 || files < 1 || unchangedFiles < 1 || rounds < 1) {
            throw new IOException("--megabytes, --files, --unchanged-files and --rounds must be at least 1");
        }
        if (!reportOnly && workloads.stream().allMatch(each -> Collections.disjoint(each.tools(), tools))) {
            throw new IOException("none of " + tools + " takes part in " + workloads + "; choose others");
        }
        Path parts = output.folder("peers/parts");
        for (Target target : reportOnly ? List.<Target>of() : targets) {
            for (Workload workload : workloads) measure(workload, target, parts);
        }
        System.out.print(new PeersReport(Part.readAll(parts)).write(output.folder("peers")));
        return 0;
    }

    /** Every part has servers of its own, so it gives the same figures alone as in a whole run. */
    private void measure(Workload workload, Target target, Path parts) throws IOException {
        List<String> notes = new ArrayList<>(List.of(Machine.describe() + ".", places.describe(target)));
        String javaOptions = System.getenv().getOrDefault("JAVA_OPTS", "");
        if (!javaOptions.isBlank()) notes.add("Not the defaults: JAVA_OPTS was " + javaOptions);
        try (Scratch sources = new Scratch(places.tmpfs);
                Site site = new Site(places.of(target), sources.path(), places.launcher, baseline, Network.LOOPBACK)) {
            List<Tool> field = field(workload, target, site, notes);
            if (field.isEmpty()) return;
            String started = Instant.now().toString();
            Path source = sources.path().resolve(Workload.NAME);
            boolean unchanged = workload == Workload.UNCHANGED;
            long bytes = workload.generate(source, megabytes, unchanged ? unchangedFiles : files);
            if (unchanged) {
                site.run(words("cp -a %s inbox/", source));
                site.run(words("sync -f inbox"));
            }
            List<Copy> copies = new ArrayList<>();
            for (int round = 0; round <= rounds; round++) {
                for (Tool tool : field) {
                    if (!unchanged) level(site, target, sources, bytes);
                    Copy copy = Copy.measure(site, tool, source, round == 0);
                    copies.add(copy);
                    System.err.printf(
                            Locale.ROOT,
                            "%s into %s, %s: %s %.3f s%n",
                            workload,
                            target,
                            round == 0 ? "warm-up" : "round " + round,
                            tool,
                            copy.seconds());
                }
                Collections.rotate(field, 1);
            }
            new Part(workload, target, bytes, started, notes, copies).write(parts);
        }
    }

    /** Returns the tools that can take part, with their servers running. */
    private List<Tool> field(Workload workload, Target target, Site site, List<String> notes) throws IOException {
        List<Tool> field = new ArrayList<>();
        Map<Service, String> suites = new HashMap<>();
        List<Tool> wanted = workload.tools().stream()
                .filter(tool -> tools.contains(tool) && (!tool.onlyForDisk() || target == Target.DISK))
                .toList();
        for (Tool tool : site.ready(wanted, notes)) {
            Service service = tool.service();
            if ((service.isSieve() && !service.isForGets()) || service == Service.RCLONE) {
                if (!suites.containsKey(service)) suites.put(service, site.cipherSuite(tool));
                String suite = requireNonNull(suites.get(service));
                notes.add(tool + " negotiated " + suite + ".");
                if (service == Service.SIEVE_WITHOUT_AES && !suite.contains("CHACHA20")) {
                    notes.add(tool + " is left out: the AES instructions of this CPU cannot be hidden from TLS.");
                    System.err.println(notes.get(notes.size() - 1));
                    continue;
                }
            }
            site.daemon(service);
            field.add(tool);
        }
        return field;
    }

    /** Gives every copy the same start: an empty inbox, nothing left to write back, and pages that are ready. */
    private static void level(Site site, Target target, Scratch memory, long bytes) throws IOException {
        Scratch.empty(site.inbox());
        if (target == Target.DISK) site.run(words("sync -f inbox"));
        Pages.touch(memory, bytes);
    }
}
