package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** One send or get of a random batch, broken off at a random byte, checked, and then resumed. */
final class FaultRound {
    enum Fault {
        CUT,
        KILL_CLIENT,
        KILL_SERVER
    }

    private static final int FILES = 24;
    private static final String SPARED = "f.spared";
    private static final int EXTRA_FILES = 5;

    /** A sender commits before and after a file this long, so acknowledgements come all along the batch. */
    private static final long SPARSE_BYTES = 16 << 20;

    private final Site steady;
    private final Rig rig;
    private final String name;
    private final SplittableRandom random;
    private final boolean sending;
    private final Path from;
    private final Path to;
    private final Path reference;
    private final Path old;
    private final boolean mirrors;
    private final List<String> flags = new ArrayList<>();

    FaultRound(Site steady, String name, SplittableRandom random) throws IOException {
        this.steady = steady;
        this.name = name;
        this.random = random;
        rig = steady.rig();
        sending = random.nextInt(3) > 0;
        from = Files.createDirectory((sending ? rig.source() : rig.inbox()).resolve(name));
        to = Files.createDirectory((sending ? rig.inbox() : rig.source()).resolve(name));
        reference = Files.createDirectory(rig.root().resolve(name));
        old = Files.createDirectory(rig.root().resolve(name + "-old"));
        mirrors = random.nextBoolean();
        if (mirrors) flags.addAll(List.of("--delta", "--delete", "--exclude=" + SPARED));
        flags.addAll(List.of("--json", "--secure-channels=" + random.nextInt(1, 4)));
        List<Split> splits = List.of(Split.values());
        flags.add("--split=" + splits.get(random.nextInt(splits.size())));
        if (sending && random.nextBoolean())
            flags.addAll(List.of("--public", "--plain-channels=" + random.nextInt(1, 4)));
        if (sending && !mirrors && random.nextBoolean()) flags.add("--remove-source-files");
    }

    /** Returns how many files were acknowledged before the fault. */
    int run(Fault fault) throws Exception {
        long contentBytes = plant();
        List<String> acknowledged = Site.named(breakOff(fault, random.nextLong(1, contentBytes)), "sent");

        for (String file : Trees.names(reference)) {
            Path copy = to.resolve(file);
            // The old file is recognised in one read, since the receiver may still be replacing it.
            boolean untouched = Files.exists(old.resolve(file))
                    ? Files.mismatch(copy, old.resolve(file)) < 0
                    : Files.notExists(copy);
            boolean owed = acknowledged.contains(file) || Files.notExists(from.resolve(file));
            if (owed || !untouched) Trees.assertSame(copy, reference.resolve(file));
        }

        steady.ok(command(steady));
        for (String file : Trees.names(reference)) Trees.assertSame(to.resolve(file), reference.resolve(file));
        try (Stream<Path> all = Files.list(to)) {
            assertThat(all.filter(path -> !path.getFileName().toString().startsWith(".sieve-")))
                    .hasSize(mirrors ? FILES + 1 : FILES);
        }
        if (mirrors) assertThat(to.resolve(SPARED)).exists();
        if (flags.contains("--remove-source-files")) assertThat(from).isEmptyDirectory();
        for (Path folder : List.of(from, to, reference, old)) empty(folder);
        return acknowledged.size();
    }

    private long plant() throws IOException {
        long contentBytes = 0;
        for (int i = 0; i < FILES; i++) {
            String file = "f" + (100 + i);
            int size = random.nextInt(4) == 0 ? random.nextInt(1_500_000) : random.nextInt(10_000);
            long start = i % 8 == 4 ? SPARSE_BYTES : 0;
            byte[] content = Rig.randomBytes(random.nextLong(), size + 1);
            Trees.writeAt(from.resolve(file), start, content);
            Files.createLink(reference.resolve(file), from.resolve(file));
            if (random.nextBoolean()) {
                // Last night's file has half of the content, at another offset.
                Trees.writeAt(old.resolve(file), 7, Arrays.copyOfRange(content, size / 4, size / 4 + size / 2));
                Files.createLink(to.resolve(file), old.resolve(file));
                if (mirrors) size /= 2;
            }
            contentBytes += size;
        }
        for (int i = 0; mirrors && i < EXTRA_FILES; i++) {
            Files.writeString(Files.createDirectory(to.resolve("extra" + i)).resolve("gone"), "gone");
        }
        if (mirrors) Files.writeString(to.resolve(SPARED), "excluded");
        return contentBytes;
    }

    /** The gate holds back the last of the content, so the fault always finds the transfer under way. */
    private Finished breakOff(Fault fault, long afterBytes) throws Exception {
        try (SieveProcess server = fault == Fault.KILL_SERVER
                        ? Site.serve(List.of(), rig, "--allow-get", "--allow-delete")
                        : null;
                Gate gate = new Gate(server == null ? steady : new Site(rig, server.port()), sending, afterBytes)) {
            Object[] command = command(steady.through(gate.relay()));
            SieveProcess client = fault == Fault.KILL_CLIENT ? steady.start(List.of(), command) : null;
            Future<Finished> transfer = Background.start(() -> client == null ? steady.run(command) : client.finish());
            Rig.await("the gate shuts", () -> gate.isShut() || transfer.isDone());
            // No test waits on this: it only spreads the faults over the receiver's writing, syncing and renaming.
            Thread.sleep(random.nextInt(1 << random.nextInt(8)));

            if (client != null) client.close();
            if (server != null) server.close();
            gate.relay().close();
            return Site.exits(client == null ? 3 : 137, transfer.get());
        }
    }

    private Object[] command(Site site) {
        Stream<String> places = sending
                ? Stream.of("send", from + "/", site.at(name))
                : Stream.of("get", site.at(name + "/"), to.toString());
        return Stream.concat(places, flags.stream()).toArray();
    }

    private static void empty(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            for (Path path : all.toList()) Files.deleteIfExists(path);
        }
    }
}
