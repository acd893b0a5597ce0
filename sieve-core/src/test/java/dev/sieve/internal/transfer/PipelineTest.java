package dev.sieve.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Delta;
import dev.sieve.FileResult;
import dev.sieve.Split;
import dev.sieve.TransferListener;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.LinkPair;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.SenderRules;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.mark.Marking;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real sender and a real receiver, with the smallest window between them, and no socket, thread or clock. */
class PipelineTest {
    private final List<FileResult> results = new ArrayList<>();
    private final Random seeds = new Random(1);
    private final MemoryBackend from = new MemoryBackend();
    private final MemoryBackend to = new MemoryBackend();
    private long tookNanos;

    @ParameterizedTest
    @EnumSource
    void anyBatchComesBackExactAtAnyBlockSize(Split split) throws Exception {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            Map<String, String> files = new TreeMap<>();
            for (int file = 0; file < 5; file++) files.put("file" + file, document(random));
            // Under a limit on the rate, blocks are smaller than usual.
            long rate = seed == 0 ? 2_000_000 + random.nextInt(500_000) : 0;
            if (rate > 0) files = Map.of("file", "0123456789 <$S>abc<$E>".repeat(12_000));
            SendOptions options = new SendOptions(
                    Marking.tags().marker(), split, false, seed % 2 == 1, false, rate, "", SenderRules.NONE);
            assertThat(files.equals(transfer(files, options, 1 + random.nextInt(5), random.nextInt(5))))
                    .as("seed %d", seed)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ADAPTIVE", "BFS"})
    void manyDeltasAtOnceComeBackExact(Split split) throws Exception {
        Random random = new Random(split.name().length());
        Map<String, String> old = new TreeMap<>();
        Map<String, String> files = new TreeMap<>();
        for (int i = 0; i < 3 * Protocol.MAX_OPEN_FILES; i++) {
            String text = noise(random, i == 40 ? 12 << 20 : random.nextInt(1 << random.nextInt(18)));
            int at = random.nextInt(text.length() + 1);
            if (i % 7 != 0) old.put("file" + i, text);
            files.put("file" + i, text.substring(at) + noise(random, 1 + random.nextInt(99)) + text.substring(0, at));
        }

        assertThat(files.equals(transfer(files, old, deltas(split), 3, 0))).isTrue();
        assertThat(results)
                .filteredOn(result -> result.path().equals("file40"))
                .singleElement()
                .satisfies(large -> assertThat(large.bytes()).isLessThan(100_000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"old copy changes", "old copy shrinks", "source changes"})
    void aChangeDuringADeltaSendsTheFileWhole(String fault) throws Exception {
        String text = noise(new Random(1), 300_000);
        Map<String, String> files = Map.of("file", "new" + text);
        if (fault.startsWith("source")) from.onSeek = now -> "old" + now.substring(3);
        else to.onSeek = now -> fault.endsWith("shrinks") ? "" : now.replace('a', 'b');

        assertThat(files.equals(transfer(files, Map.of("file", text), deltas(Split.ADAPTIVE), 1, 0)))
                .isTrue();
        assertThat(results.get(0).bytes()).isGreaterThan(300_000);
    }

    @Test
    void aRateLimitHoldsOverAllChannels() throws Exception {
        SendOptions options =
                new SendOptions(Marking.tags().marker(), Split.ES, false, false, false, 100_000, "", SenderRules.NONE);
        transfer(Map.of("file", "0123456789 <$S>a<$E>".repeat(50_000)), options, 3, 3);

        assertThat(Duration.ofNanos(tookNanos)).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(14));
    }

    @Test
    void theCostliestBlocksFitTheSmallestWindow() throws Exception {
        Map<String, String> files = Map.of("file", ("p".repeat(4100) + "<$S>" + "s".repeat(64) + "<$E>").repeat(150));
        assertThat(files.equals(transfer(files, options(Split.ES), 64, 64))).isTrue();
    }

    @Test
    void moreFilesThanMayBePendingGoInOneBatch() throws Exception {
        Map<String, String> files = new TreeMap<>();
        for (int i = 0; i <= Protocol.MAX_PENDING_ENTRIES; i++) files.put("file" + i, "<$S>" + i + "<$E>.");
        assertThat(files.equals(transfer(files, options(Split.BFS), 3, 2))).isTrue();
    }

    @Test
    void aLinkThatHasFailedWakesNobodyAgain() throws Exception {
        try (LinkPair pair = new LinkPair(1, 0)) {
            int[] wakeUps = {0};
            pair.client.onChange(() -> wakeUps[0]++);

            // A sender cancels at each step while it waits for a worker, and would spin if that woke it.
            for (int step = 0; step < 3; step++) pair.client.cancel(Faults.lost("a test"));

            assertThat(wakeUps[0]).isEqualTo(1);
        }
    }

    @Test
    void aFileThatCannotBeStoredFailsAlone() throws Exception {
        Map<String, String> files = new TreeMap<>(Map.of("a", "1", "unstorable", "x".repeat(3 << 20), "z", "2"));
        assertThat(transfer(files, options(Split.ADAPTIVE), 1, 1)).containsOnlyKeys("a", "z");
        assertThat(results)
                .filteredOn(result -> result.status() == FileResult.Status.FAILED)
                .extracting(FileResult::path)
                .containsExactly("unstorable");
    }

    private Map<String, String> transfer(Map<String, String> files, SendOptions options, int secure, int plain)
            throws Exception {
        return transfer(files, Map.of(), options, secure, plain);
    }

    private Map<String, String> transfer(
            Map<String, String> files, Map<String, String> old, SendOptions options, int secure, int plain)
            throws Exception {
        from.files.clear();
        to.files.clear();
        results.clear();
        from.files.putAll(files);
        to.files.putAll(old);
        TransferListener listener = new TransferListener() {
            @Override
            public void onFile(FileResult result) {
                results.add(result);
            }
        };
        List<Root> everything = List.of(Root.contentsOf(Path.of("")));
        try (LinkPair pair = new LinkPair(secure, plain);
                Source source =
                        new Source(everything, folder -> from, Excludes.of(List.of()), true, Cancellation.NEVER)) {
            Simulation simulation = new Simulation(seeds.nextLong());
            Sender sender = new Sender(
                    pair.client,
                    simulation,
                    new ChannelSupply.Fixed(secure, plain),
                    source,
                    null,
                    options,
                    listener,
                    new Meter());
            Receiver receiver = simulation.receiver(pair.server, to);
            simulation.run(sender, receiver);
            simulation.finish(receiver);
            simulation.finish(sender);
            tookNanos = simulation.nanoTime();
            return to.files;
        }
    }

    private static SendOptions options(Split split) {
        return new SendOptions(Marking.tags().marker(), split, false, false, false, 0, "", SenderRules.NONE);
    }

    private static SendOptions deltas(Split split) {
        return new SendOptions(
                Marker.allSecret(), split, false, false, false, 0, "", new SenderRules(Delta.ALWAYS, false, false));
    }

    private static String noise(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private static String document(Random random) {
        StringBuilder text = new StringBuilder();
        int longest = 1 << random.nextInt(18);
        for (int segment = 2 * random.nextInt(5); segment > 0; segment--) {
            for (int left = random.nextInt(longest); left > 0; left--) text.append((char) random.nextInt('%', 0xfe));
            text.append(segment % 2 == 0 ? "<$S>" : "<$E>");
        }
        return text.toString();
    }
}
