package dev.sieve.bench.ciphers;

import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.ciphers.Transcoding.Job;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Usage;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Plot;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures each scheme by itself, and under a job like that of the disk-cipher study. */
@Command(
        name = "ciphers",
        description = "Times eight disk-cipher configurations beside the vault's three.",
        sortOptions = false)
public final class CiphersCommand implements Callable<Integer> {
    private record Trip(double writeSeconds, double readSeconds, Usage usage) {}

    @Option(names = "--megabytes", description = "The size of the file that is written and read (default: 200).")
    private int megabytes = 200;

    @Option(names = "--frames", description = "The length of the video, or 0 for no transcoding (default: 200).")
    private int frames = 200;

    @Option(names = "--rounds", description = "Timed runs of each (default: 5).")
    private int rounds = 5;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    private final List<Scheme> schemes = Scheme.all();
    private final List<Plot> plots = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        if (frames > 0) Programs.require("ffmpeg", "mkfifo");
        Plaintext text = Plaintext.ofMegabytes(megabytes);
        Path folder = output.folder("ciphers");
        String note = "Medians of " + rounds + " rounds, each checked. " + Machine.describe() + ".";
        try (Scratch scratch = new Scratch(places.tmpfs)) {
            for (Scheme scheme : schemes) roundTrip(scheme, text, scratch); // For the JIT compiler.
            Table raw = raw(Rounds.interleave(schemes, rounds, scheme -> roundTrip(scheme, text, scratch)));
            System.out.print(raw.note(note).write(folder, "raw"));
            if (frames > 0) {
                Transcoding job = new Transcoding(scratch.path(), frames);
                Table jobs = jobs(job.describe(), Rounds.interleave(schemes, rounds, job::run));
                System.out.print(jobs.note(note).write(folder, "transcoding"));
            }
        }
        Plot.write(folder.resolve("ciphers.png"), 2, plots);
        return 0;
    }

    private static Trip roundTrip(Scheme scheme, Plaintext text, Scratch scratch) throws IOException {
        Path file = scratch.path().resolve("stored");
        Pages.touch(scratch, text.bytes());
        try (FileChannel stored = FileChannel.open(
                        file,
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                WritableByteChannel checker = text.checker()) {
            Usage before = Usage.ofThisProcess();
            long start = System.nanoTime();
            scheme.encrypt(text.reader(), stored);
            long middle = System.nanoTime();
            scheme.decrypt(stored.position(0), checker, text.bytes());
            return new Trip(
                    (middle - start) / 1e9,
                    (System.nanoTime() - middle) / 1e9,
                    Usage.ofThisProcess().since(before));
        }
    }

    private Table raw(Map<Scheme, List<Trip>> results) {
        Table table = new Table(
                "Writing " + megabytes + " MB to tmpfs and reading it back, on one thread",
                "cipher",
                "run by",
                "write MB/s",
                "read MB/s",
                "user s/GB",
                "system s/GB");
        Plot writing = new Plot("Encrypting into tmpfs, one thread", "", "MB/s");
        Plot reading = new Plot("Decrypting from tmpfs, one thread", "", "MB/s");
        results.forEach((scheme, trips) -> {
            Sample write = Sample.of(trips, trip -> megabytes / trip.writeSeconds());
            Sample read = Sample.of(trips, trip -> megabytes / trip.readSeconds());
            double user = Sample.of(trips, trip -> trip.usage().userSeconds() * 1000 / megabytes)
                    .median();
            double system = Sample.of(trips, trip -> trip.usage().systemSeconds() * 1000 / megabytes)
                    .median();
            table.row(scheme.toString(), scheme.implementation(), write.median(), read.median(), user, system);
            writing.range(scheme.getClass().getSimpleName(), scheme.toString(), write);
            reading.range(scheme.getClass().getSimpleName(), scheme.toString(), read);
        });
        plots.addAll(List.of(writing, reading));
        return table;
    }

    /** The drift of ffmpeg's own time would drown the ciphers, so each job's cost is a share of that job's ffmpeg. */
    private Table jobs(String description, Map<Scheme, List<Job>> results) {
        Table table = new Table(
                "Transcoding " + description,
                "cipher",
                "s",
                "user s",
                "system s",
                "cipher's user ms",
                "cipher's system ms",
                "CPU added to ffmpeg's, %");
        Plot plot = new Plot("Transcoding: CPU time added to that of ffmpeg", "", "percent");
        results.forEach((scheme, jobs) -> {
            Sample added = Sample.of(
                    jobs, job -> 100 * job.cipher().cpuSeconds() / job.ffmpeg().cpuSeconds());
            plot.range(scheme.getClass().getSimpleName(), scheme.toString(), added);
            table.row(
                    scheme.toString(),
                    Sample.of(jobs, Job::seconds).median(),
                    Sample.of(
                                    jobs,
                                    job -> job.ffmpeg().userSeconds()
                                            + job.cipher().userSeconds())
                            .median(),
                    Sample.of(
                                    jobs,
                                    job -> job.ffmpeg().systemSeconds()
                                            + job.cipher().systemSeconds())
                            .median(),
                    Sample.of(jobs, job -> 1000 * job.cipher().userSeconds()).median(),
                    Sample.of(jobs, job -> 1000 * job.cipher().systemSeconds()).median(),
                    added.median());
        });
        plots.add(plot);
        return table;
    }
}
