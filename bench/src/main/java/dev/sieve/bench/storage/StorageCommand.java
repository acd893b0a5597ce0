package dev.sieve.bench.storage;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Rounds;
import dev.sieve.bench.process.Places;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Machine;
import dev.sieve.bench.report.Output;
import dev.sieve.bench.storage.Probe.Order;
import dev.sieve.bench.storage.Probe.Timing;
import dev.sieve.bench.storage.StorageReport.Reading;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures sizes from the smallest up, so that a peak of memory is that of the latest. */
@Command(
        name = "storage",
        description = "Reads whole files, and chunks from disk and MongoDB, cold and warm.",
        sortOptions = false)
public final class StorageCommand implements Callable<Integer> {
    private static final String WARM_UP = "warm-up.age";
    private static final int WARM_UP_MEGABYTES = 16;
    private static final int WARM_UP_RUNS = 6;

    @Option(names = "--methods", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Method> methods = List.of(Method.values());

    @Option(names = "--megabytes", split = ",", description = "The sizes (default: 16,250,4000).")
    private List<Integer> sizes = List.of(16, 250, 4000);

    @Option(names = "--rounds", description = "Readings by each method (default: 3).")
    private int rounds = 3;

    @Option(names = "--seek-millis", description = "How long a warm reading seeks at random (default: 1000).")
    private int seekMillis = 1000;

    @Option(names = "--warm-only", description = "Evict nothing, and do not restart the database.")
    private boolean warmOnly;

    @Mixin
    private final Places places = new Places();

    @Mixin
    private final Output output = new Output();

    private final Map<Method, Reader> readers = new EnumMap<>(Method.class);

    @Override
    public Integer call() throws IOException {
        Plaintext small = Plaintext.ofMegabytes(Math.min(WARM_UP_MEGABYTES, Collections.min(sizes)));
        StorageReport report = new StorageReport(output.folder("storage"));
        try (Stores stores = new Stores(places.disk)) {
            try {
                stores.put(WARM_UP, small, methods);
                for (Method method : new TreeSet<>(methods)) {
                    Reader reader = new Reader(method, stores, places.launcher.toAbsolutePath());
                    readers.put(method, reader);
                    for (int i = 0; i < WARM_UP_RUNS; i++) reader.run(new Order(WARM_UP, small.bytes(), seekMillis));
                }
                for (int megabytes : new TreeSet<>(sizes)) {
                    Plaintext text = Plaintext.ofMegabytes(megabytes);
                    String name = megabytes + ".age";
                    stores.put(name, text, methods);
                    report.save(
                            megabytes,
                            Rounds.interleave(
                                    List.copyOf(readers.keySet()),
                                    rounds,
                                    method -> read(method, stores, new Order(name, text.bytes(), seekMillis), small)));
                }
            } finally {
                readers.values().forEach(Reader::close);
            }
        }
        System.out.print(report.write(places.describe(Target.DISK) + " " + Machine.describe() + "."));
        return 0;
    }

    private Reading read(Method method, Stores stores, Order order, Plaintext small) throws IOException {
        Reader reader = requireNonNull(readers.get(method));
        boolean chilled = !warmOnly && method.kind != Method.Kind.SERVED;
        if (chilled) stores.chill(method);
        reader.run(new Order(WARM_UP, small.bytes(), 0)); // The driver connects again here, outside the timing.
        Timing cold = chilled ? reader.run(new Order(order.name(), order.bytes(), 0)) : null;
        return new Reading(cold, reader.run(order), reader.peakMegabytes());
    }
}
