package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;
import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Rounds;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Daemon;
import dev.sieve.bench.process.Pages;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.process.Usage;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.report.Sample;
import dev.sieve.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times whole clients against running servers, and checks every copy by its content. */
@Command(name = "backup", description = "Times send --encrypt-to and a server on S3 against rclone.")
public final class BackupCommand implements Callable<Integer> {
    private static final String ENCRYPTED = "send --encrypt-to";
    private static final String PLAIN = "send";
    private static final String CRYPT = "rclone crypt over sftp";
    private static final String THROUGH = "send through a server to S3";
    private static final String STRAIGHT = "rclone straight to S3";

    /** The folder that rclone is given, which must hold the source and nothing else. */
    private static final String TREE = "tree";

    /** The server's memory is not a number for a server that is not Sieve. */
    private record Run(double seconds, double clientMegabytes, double serverMegabytes) {}

    @Option(names = "--megabytes", description = "The size of the large file (default: 2000).")
    private int megabytes = 2000;

    @Option(names = "--files", description = "The number of small files (default: 10000).")
    private int files = 10_000;

    @Option(names = "--rounds", description = "Timed copies by each tool, after one to warm up (default: 3).")
    private int rounds = 3;

    @Option(names = "--target", description = "Where the copies lie: tmpfs or disk (default: tmpfs).")
    private Target target = Target.TMPFS;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    private final Table table =
            new Table("Backups", "work", "tool", "median s", "min s", "max s", "speed ratio", "client MB", "server MB");

    @Override
    public Integer call() throws IOException {
        if (megabytes < 1 || files < 1 || rounds < 1)
            throw new IOException("--megabytes, --files and --rounds must be at least 1");
        Programs.require("rclone", "sshd", "ssh-keygen", "weed");
        for (Workload workload : List.of(Workload.LARGE, Workload.SMALL)) {
            try (Scratch sources = new Scratch(places.tmpfs);
                    Site site = new Site(places.of(target), places.launcher)) {
                Path source = sources.folder(TREE).resolve(Workload.NAME);
                long bytes = workload.generate(source, megabytes, files);
                String work = workload == Workload.LARGE ? megabytes + " MB" : files + " files of 4 KB";
                report(work, encrypted(site, source, sources, bytes), ENCRYPTED);
                report(work, toS3(site, source, sources, bytes), THROUGH);
            }
        }
        table.note(
                "A ratio is the speed of the first tool of its group, in units of this row's. Memory is the peak that was resident.");
        table.note(places.describe(target) + " " + Machine.describe() + ".");
        System.out.print(table.write(output.folder("backup"), "backup"));
        return 0;
    }

    private Map<String, List<Run>> encrypted(Site site, Path source, Scratch sources, long bytes) throws IOException {
        Daemon server = site.daemon(Service.SIEVE_FOR_GETS);
        Path sieve = site.launcher(Service.SIEVE);
        site.run(words("%s vault keygen -o backup.key", sieve));
        String recipient = Files.readString(site.file("backup.key")).replaceAll("(?s).*(age1\\w+).*", "$1");
        String password = Programs.run(words("rclone obscure %s", site.token()), site.file(""))
                .strip();
        Files.writeString(
                site.file("rclone.conf"), """
                [peer]
                type = sftp
                host = 127.0.0.1
                port = %d
                key_file = user
                [crypt]
                type = crypt
                remote = peer:%s
                password = %s
                """.formatted(site.daemon(Service.SSH).port(), site.inbox(), password));
        String send = "%s %s %s sieve://127.0.0.1:%s/ --keys keys/client.p12";
        return Rounds.interleave(List.of(ENCRYPTED, PLAIN, CRYPT), rounds + 1, tool -> {
            Scratch.empty(site.inbox());
            Pages.touch(sources, bytes);
            List<String> copy = switch (tool) {
                case ENCRYPTED -> words(send + " --encrypt-to %s", sieve, "send", source, server.port(), recipient);
                case PLAIN -> words(send, sieve, "send", source, server.port());
                default -> words("rclone --config rclone.conf copy %s crypt:", sources.folder(TREE));
            };
            Run run = time(
                    site, site.program(Usage.recorded(copy, site.file("usage"))), tool.equals(CRYPT) ? null : server);
            switch (tool) {
                case ENCRYPTED ->
                    site.run(words(send + " --identity backup.key", sieve, "verify", source, server.port()));
                case PLAIN -> site.verify(source);
                default ->
                    site.run(words(
                            "rclone --config rclone.conf check --download %s :crypt,remote=inbox,password=%s",
                            sources.folder(TREE), password + ":"));
            }
            return run;
        });
    }

    private Map<String, List<Run>> toS3(Site site, Path source, Scratch sources, long bytes) throws IOException {
        Scratch.empty(site.inbox());
        Path sieve = site.launcher(Service.SIEVE);
        int port = Daemon.freePort();
        try (S3Server s3 = new S3Server(site)) {
            s3.makeBucket("bench");
            List<String> serve = words("%s serve s3://bench --keys keys/server.p12 --listen 127.0.0.1:%s", sieve, port);
            try (Daemon server = new Daemon(s3.client(serve), port, site.file("s3-server.log"))) {
                return Rounds.interleave(List.of(THROUGH, STRAIGHT), rounds + 1, tool -> {
                    Pages.touch(sources, bytes);
                    List<String> copy = tool.equals(THROUGH)
                            ? words("%s send %s sieve://127.0.0.1:%s/ --keys keys/client.p12", sieve, source, port)
                            : words("rclone copy %s :s3:bench", sources.folder(TREE));
                    Run run = time(
                            site,
                            s3.client(Usage.recorded(copy, site.file("usage"))),
                            tool.equals(THROUGH) ? server : null);
                    s3.rclone("check --download %s :s3:bench", sources.folder(TREE));
                    // Only deleting the bucket gives its space back at once.
                    s3.rclone("purge :s3:bench");
                    s3.makeBucket("bench");
                    return run;
                });
            }
        }
    }

    private static Run time(Site site, ProcessBuilder client, @Nullable Daemon server) throws IOException {
        long start = System.nanoTime();
        Programs.run(client, site.file("client.log"));
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Run(
                seconds,
                Usage.read(site.file("usage")).peakKibibytes() * 1024 / 1e6,
                server == null ? Double.NaN : server.peakKibibytes() * 1024 / 1e6);
    }

    private void report(String work, Map<String, List<Run>> runs, String first) {
        double ours = timed(requireNonNull(runs.get(first))).median();
        runs.forEach((tool, all) -> table.row(
                work,
                tool,
                timed(all).median(),
                timed(all).min(),
                timed(all).max(),
                timed(all).median() / ours,
                Sample.of(all, Run::clientMegabytes).max(),
                Sample.of(all, Run::serverMegabytes).max()));
    }

    /** Leaves out the first copy, which warmed up. */
    private static Sample timed(List<Run> runs) {
        return Sample.of(runs.subList(1, runs.size()), Run::seconds);
    }
}
