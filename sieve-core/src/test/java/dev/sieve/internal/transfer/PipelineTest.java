package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.Split;
import dev.sieve.TransferListener;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.mark.Marking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A real sender and a real receiver, with the smallest window between them. */
class PipelineTest {
    private final List<FileResult> results = new ArrayList<>();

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
            SendOptions options =
                    new SendOptions(Marking.tags().marker(), split, false, seed % 2 == 1, false, rate, "");
            assertThat(files.equals(transfer(files, options, 1 + random.nextInt(5), random.nextInt(5))))
                    .as("seed %d", seed)
                    .isTrue();
        }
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
        Iterator<Map.Entry<String, String>> rest = files.entrySet().iterator();
        Source source = unsent -> rest.hasNext() ? new MemoryFile(rest.next()) : null;
        TransferListener listener = new TransferListener() {
            @Override
            public void onFile(FileResult result) {
                results.add(result);
            }
        };
        try (LinkPair pair = new LinkPair(secure, plain)) {
            Future<Map<String, String>> stored = LinkPair.start(() -> {
                try {
                    return new MemoryStore().receive(pair.server);
                } catch (SieveException | RuntimeException e) {
                    pair.server.close(Faults.of(e));
                    throw e;
                }
            });
            new Sender(pair.client, pair, source, options, listener, new Meter()).run();
            return stored.get();
        }
    }

    private static SendOptions options(Split split) {
        return new SendOptions(Marking.tags().marker(), split, false, false, false, 0, "");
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

    private static final class MemoryFile implements Source.Item, Source.OpenFile {
        private final String name;
        private final Document content;

        MemoryFile(Map.Entry<String, String> file) {
            name = file.getKey();
            content = Document.of(file.getValue().getBytes(ISO_8859_1));
        }

        @Override
        public Entry entry() {
            return new Entry(Entry.Kind.FILE, name, size(), attributes(), "");
        }

        @Override
        public Source.OpenFile open() {
            return this;
        }

        @Override
        public long size() {
            return content.size();
        }

        @Override
        public void read(long position, ByteBuffer into) throws IOException {
            content.read(position, into);
        }

        @Override
        public Attributes attributes() {
            return new Attributes(0600, Instant.EPOCH);
        }

        @Override
        public boolean untouched() {
            return true;
        }

        @Override
        public void remove() {}

        @Override
        public void close() {}
    }
}
