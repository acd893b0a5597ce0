package dev.sieve.bench.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.Plaintext;
import dev.sieve.bench.report.Sample;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * The process that reads by one method, so that its peak memory is that method's alone. It answers each line of input,
 * an {@link Order}, with a {@link Timing}. Every byte that it reads is checked.
 */
public final class Probe {
    /** Asks for seeks for some time, or one at least, and then for the whole file. */
    record Order(String name, long bytes, int seekMillis) {}

    /** The first two are the medians of the seeks. */
    record Timing(double firstByteMillis, double chunkMillis, double megabytesPerSecond) {}

    private record Seek(double firstByteMillis, double chunkMillis) {}

    /** Lets a server stop what it began for the last seek. */
    private static final long PAUSE_NANOS = 2_000_000;

    private final Method method;
    private final Source source;
    private final ByteBuffer chunk;
    private final SplittableRandom random = new SplittableRandom(2023);

    Probe(Method method, Source source) {
        this.method = method;
        this.source = source;
        chunk = ByteBuffer.allocateDirect(method.chunkBytes);
    }

    /** Takes the method, the store's folder or URL, and the key's file. */
    public static void main(String[] args) throws IOException {
        Method method = Method.valueOf(args[0]);
        Source source = method.kind == Method.Kind.SERVED
                ? new Served(URI.create(args[1]))
                : new Stored(
                        method,
                        Stores.open(method, args[1], false),
                        List.of(X25519Identity.parse(Files.readString(Path.of(args[2])))));
        Probe probe = new Probe(method, source);
        ObjectMapper json = new ObjectMapper();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            System.out.println(json.writeValueAsString(probe.run(json.readValue(line, Order.class))));
        }
    }

    Timing run(Order order) throws IOException {
        List<Seek> seeks = new ArrayList<>();
        long end = System.nanoTime() + order.seekMillis() * 1_000_000L;
        while (method.kind != Method.Kind.WHOLE && (seeks.isEmpty() || System.nanoTime() < end)) {
            seeks.add(seek(order));
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        long start = System.nanoTime();
        try (WritableByteChannel checker = new Plaintext(order.bytes()).checker()) {
            source.readAll(order.name(), checker);
        }
        double millis = millisSince(start);
        // Whoever decrypts whole files has to do all of this for any byte.
        if (seeks.isEmpty()) seeks.add(new Seek(millis, millis));
        return new Timing(
                Sample.of(seeks, Seek::firstByteMillis).median(),
                Sample.of(seeks, Seek::chunkMillis).median(),
                order.bytes() / 1e3 / millis);
    }

    private Seek seek(Order order) throws IOException {
        int length = (int) Math.min(order.bytes(), chunk.capacity());
        long position = random.nextLong(order.bytes() - length + 1);
        double[] millis = new double[2];
        long start = System.nanoTime();
        source.seek(order.name(), position, plain -> {
            boolean began = Input.readFully(plain, chunk.clear().limit(1));
            millis[0] = millisSince(start);
            if (!began || !Input.readFully(plain, chunk.limit(length))) throw new EOFException("a range ended early");
            millis[1] = millisSince(start);
        });
        Plaintext.expect(position, chunk.flip());
        return new Seek(millis[0], millis[1]);
    }

    private static double millisSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
