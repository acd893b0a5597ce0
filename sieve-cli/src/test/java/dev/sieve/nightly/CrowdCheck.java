package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.TransferListener;
import dev.sieve.TransferReport;
import dev.sieve.client.SieveClient;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Starts 2,000 clients at once against one server process. It takes minutes, so it runs only when it is named. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class CrowdCheck {
    private static final int CLIENTS = Integer.getInteger("clients", 2000);
    private static final int DESCRIPTORS = 4096;
    private static final int RETRIES = 20;
    private static final int[] SIZES = {0, 5000, 100_000};

    @RegisterExtension
    final Rig rig = new Rig();

    private final Set<Integer> waited = ConcurrentHashMap.newKeySet();
    private final Set<Integer> retried = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> reasons = new ConcurrentHashMap<>();

    @Test
    void allFinishThoughSomeAreToldToWait() throws Exception {
        // Its heap is 256 MiB, as that of every server that the tests start.
        SieveProcess server =
                Site.serve(Programs.prefix("prlimit", "--nofile=" + DESCRIPTORS + ":" + DESCRIPTORS), rig);
        int port = server.port();
        Credentials keys = Credentials.load(rig.keystore("client"));
        CountDownLatch start = new CountDownLatch(CLIENTS);
        List<Future<Long>> clients = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) {
            for (int size : SIZES) rig.write(i + "/" + size, Rig.randomBytes(i, size));
            int number = i;
            clients.add(Background.start(() -> send(number, port, keys, start)));
        }

        long mostDescriptors = 0;
        while (!clients.stream().allMatch(Future::isDone)) {
            mostDescriptors = Math.max(
                    mostDescriptors, Footprint.descriptors(server.process().pid()));
            Thread.sleep(500);
        }
        long[] nanos = new long[CLIENTS];
        for (int i = 0; i < CLIENTS; i++) nanos[i] = clients.get(i).get();
        Arrays.sort(nanos);

        System.out.printf(
                Locale.ROOT,
                "crowd: %d clients, median %.1f s, slowest %.1f s; %d were told to wait and %d tried again;"
                        + " the server had up to %d of %d descriptors%ncrowd: notes: %s%n",
                CLIENTS,
                nanos[CLIENTS / 2] / 1e9,
                nanos[CLIENTS - 1] / 1e9,
                waited.size(),
                retried.size(),
                mostDescriptors,
                DESCRIPTORS,
                new TreeMap<>(reasons));
        for (int i = 0; i < CLIENTS; i++) {
            for (int size : SIZES)
                assertThat(rig.inbox().resolve(i + "/" + size)).hasBinaryContent(Rig.randomBytes(i, size));
        }
        assertThat(Rig.filesIn(rig.inbox())).hasSize(CLIENTS * SIZES.length);
        assertThat(server.errorsSoFar()).doesNotContain("out of memory", "open files", "internal error");
    }

    /** Returns how long it took, from the moment at which all started. */
    private long send(int number, int port, Credentials keys, CountDownLatch start) throws Exception {
        TransferListener listener = new TransferListener() {
            @Override
            public void onNote(String note) {
                (note.startsWith("waiting") ? waited : retried).add(number);
                reasons.merge(note.replaceAll("; retry .*|:\\d+", ""), 1, Integer::sum);
            }
        };
        try (SieveClient client = SieveClient.builder("localhost", port, keys)
                .retries(RETRIES)
                .listener(listener)
                .build()) {
            start.countDown();
            start.await();
            long startNanos = System.nanoTime();
            TransferReport report = client.send(rig.source().resolve(String.valueOf(number)), "");
            assertThat(report.files() + report.skipped()).isEqualTo(SIZES.length);
            assertThat(report.failed()).isZero();
            return System.nanoTime() - startNanos;
        }
    }
}
