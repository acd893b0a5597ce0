package dev.sieve.bench.vault;

import dev.sieve.bench.Plaintext;
import dev.sieve.bench.Readings;
import dev.sieve.bench.Region;
import dev.sieve.bench.Texts;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** An iteration encrypts and opens a text from memory to memory, once with each parallelism, so that they take turns. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ThreadsBenchmark {
    /** What the others are compared with. */
    static final Parallelism ONE_THREAD = Parallelism.of(1);

    private static final int PAPER_THREADS = 4;
    private static final List<Integer> BATCH_KIBIBYTES = List.of(128, 512, 2048, 8192, 65_536);

    @Param
    public Suite suite;

    @Param("300")
    public int megabytes;

    private final X25519Identity identity = X25519Identity.generate();
    private final List<Parallelism> order = new ArrayList<>(arms());
    private Plaintext text;
    private Region plain;
    private Region encrypted;
    private Region opened;

    /** Returns one thread, all cores with each batch, and the paper's four threads. */
    static List<Parallelism> arms() {
        int cores = Parallelism.allCores().threads();
        Stream<Parallelism> batches = BATCH_KIBIBYTES.stream().map(size -> new Parallelism(cores, size << 10));
        return Stream.of(Stream.of(ONE_THREAD), batches, Stream.of(Parallelism.of(PAPER_THREADS)))
                .flatMap(arms -> arms)
                .distinct()
                .toList();
    }

    @Setup(Level.Trial)
    public void fill() throws IOException {
        text = Plaintext.ofMegabytes(megabytes);
        plain = new Region(text.bytes());
        encrypted = new Region(suite.encryptedPayloadBytes(text.bytes()) + Texts.MEGABYTE);
        opened = new Region(text.bytes());
        Region.copy(text.reader(), plain.writer());
    }

    @Benchmark
    public void round() throws IOException {
        for (Parallelism arm : order) {
            System.gc(); // Frees the batches of the last arm.
            long start = System.nanoTime();
            new Encryptor(suite, List.of(identity.recipient())).encrypt(plain.reader(), encrypted.writer(), arm);
            long middle = System.nanoTime();
            new Decryptor(encrypted.reader()).decrypt(List.of(identity), opened.writer(), arm);
            Readings.add("open " + arm, (System.nanoTime() - middle) / 1e6, "ms");
            Readings.add("seal " + arm, (middle - start) / 1e6, "ms");
            try (WritableByteChannel checker = text.checker()) {
                Region.copy(opened.reader(), checker);
            }
        }
        Collections.rotate(order, 1);
    }

    @TearDown(Level.Trial)
    public void free() {
        List.of(plain, encrypted, opened).forEach(Region::close);
    }
}
