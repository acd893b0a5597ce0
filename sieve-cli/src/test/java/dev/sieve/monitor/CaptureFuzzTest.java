package dev.sieve.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.monitor.internal.Capture;
import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.MonitorListener.Seen;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Whatever a capture holds, views stay within their folder and its limit, and a whole one has the digest that is reported. */
class CaptureFuzzTest extends FuzzTest {
    private static final int MAX_DISK_BYTES = 64 * 1024;

    private final Path folder =
            Path.of("target", "fuzz-views-" + ProcessHandle.current().pid());

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (Wiretap.Link link : Wiretap.Link.values()) {
            int kind = seeds.size();
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            stream.writeBytes(FrameSeeds.greeting());
            stream.writeBytes(FrameSeeds.documents().get(kind % 4));
            Wiretap tap = new Wiretap(link, kind % 2 == 0, kind % 3 == 0, ByteOrder.LITTLE_ENDIAN);
            seeds.add(tap.file(tap.packets(List.of(stream.toByteArray()), new Random(kind), 150)));
        }
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) throws Exception {
        Heard heard = new Heard();
        try {
            Capture.read(new ByteArrayInputStream(input), new Monitor(folder, MAX_DISK_BYTES, null, heard));
            long keptBytes = 0;
            for (Seen seen : heard.documents) {
                Path file = seen.file();
                if (file == null) continue;
                assertThat(folder.relativize(file).toString())
                        .matches("[0-9a-f]{32}/\\d+" + (seen.complete() ? "" : "\\.incomplete"));
                byte[] view = Files.readAllBytes(file);
                keptBytes += view.length;
                if (seen.complete())
                    assertThat(HexFormat.of()
                                    .formatHex(
                                            MessageDigest.getInstance("SHA-256").digest(view)))
                            .isEqualTo(seen.clearSha256());
            }
            assertThat(keptBytes).isLessThanOrEqualTo(MAX_DISK_BYTES);
            return heard.documents.stream().anyMatch(Seen::complete);
        } catch (SieveException refused) {
            assertThat(refused).hasMessageContaining("not a capture");
            return false;
        } finally {
            try (Stream<Path> all = Files.walk(folder)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
            }
        }
    }
}
