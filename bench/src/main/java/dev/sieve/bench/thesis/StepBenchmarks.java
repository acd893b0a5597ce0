package dev.sieve.bench.thesis;

import static java.util.Objects.requireNonNull;

import dev.sieve.Split;
import dev.sieve.batch.BatchRule;
import dev.sieve.bench.Texts;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.os.Libc;
import dev.sieve.internal.protocol.FrameMac;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.split.Splitter;
import dev.sieve.mark.Marking;
import dev.sieve.mark.SievedDocument;
import dev.sieve.sim.Experiment;
import dev.sieve.sim.Measure;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The steps of a transfer, each alone. Every one but the simulator works through 10 MB. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class StepBenchmarks {
    static final int MEGABYTES = 10;
    static final int REQUESTS = 2500 * 5;

    private static final int BLOCK_BYTES = Protocol.MAX_BLOCK_BYTES;

    /** The thesis's 10MB-50, or as much with a 20-byte secret in every 200. */
    @State(Scope.Benchmark)
    public static class Input {
        @Param({"10MB-50", "dense"})
        public String text = "";

        byte[] bytes = {};
        SievedDocument sieved = SievedDocument.sieve(bytes);

        @Setup
        public void make() {
            byte[] one = text.equals("dense") ? Texts.dense(Texts.MEGABYTE) : Texts.marked(Texts.MEGABYTE, 0.5);
            bytes = Texts.repeated(one, MEGABYTES);
            sieved = SievedDocument.sieve(bytes);
            check(!sieved.plain().isEmpty(), "the text was not sieved: " + sieved.notes());
            check(Arrays.equals(sieved.integrate(), bytes), "integrating changed the text");
        }
    }

    /** Whether the markup is checked to its end first, which reads the text twice. */
    @State(Scope.Benchmark)
    public static class Passes {
        @Param({"2", "1"})
        public int passes;

        /** The product loads the C library only for a file that is large enough to repay it. */
        @Setup
        public void asForALargeFile() {
            Libc.load();
        }
    }

    /** A split over two channels. */
    @State(Scope.Benchmark)
    public static class Rule {
        @Param({"ES", "SS", "BFS", "ADAPTIVE"})
        public Split split = Split.ES;
    }

    /** One direction of a plain channel. */
    @State(Scope.Benchmark)
    public static class Channel {
        @Param({"GMAC", "CHACHA20_POLY1305"})
        public String mac = "";

        @Param({"native", "JDK"})
        public String library = "";

        private final ByteBuf frame = Buffers.direct(BLOCK_BYTES).writeBytes(Texts.prose(BLOCK_BYTES));
        private @Nullable FrameMac sealer;

        @Setup
        public void open() {
            boolean nativeWanted = library.equals("native");
            check(!nativeWanted || FrameMac.loadNative(), "there is no native library");
            sealer = FrameMac.withKey(mac, new byte[32], nativeWanted);
            try (FrameMac jdk = FrameMac.withKey(mac, new byte[32], false)) {
                check(
                        Arrays.equals(jdk.next().mac(0, frame), sealer.next().mac(0, frame)),
                        "the two ends disagree on a MAC");
            }
        }

        @TearDown
        public void close() {
            if (sealer != null) sealer.close();
            frame.release();
        }
    }

    /** Marking as a transfer does it, with the copy that stands for reading the file. */
    @Benchmark
    public long scan(Input input, Passes passes) throws IOException {
        Marking marking = passes.passes == 1 ? Marking.tags().singlePass() : Marking.tags();
        long runs = 0;
        try (MarkedStream stream = marking.marker().open(Document.of(input.bytes), BLOCK_BYTES, note -> {})) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                runs += chunk.runs().count();
                chunk.release();
            }
        }
        check(runs >= input.sieved.secure().size() + input.sieved.plain().size(), "segments were lost");
        return runs;
    }

    @Benchmark
    public SievedDocument sieve(Input input) {
        return SievedDocument.sieve(input.bytes);
    }

    @Benchmark
    public long[] split(Input input, Rule rule) {
        long[] carried = new long[2];
        Splitter.Pieces count = (channel, length) -> carried[channel] += length;
        for (List<ByteBuffer> list : List.of(input.sieved.secure(), input.sieved.plain())) {
            Splitter splitter = new Splitter(rule.split, carried.length, channel -> 0);
            Splitter.FileList file = splitter.startFile(0);
            int inBlock = 0;
            for (ByteBuffer segment : list) {
                file.split(segment.remaining(), true, count);
                inBlock += segment.remaining();
                if (inBlock >= BLOCK_BYTES) {
                    splitter.endBlock();
                    inBlock = 0;
                }
            }
        }
        check(carried[0] + carried[1] == input.bytes.length, "bytes were lost");
        return carried;
    }

    @Benchmark
    public byte[] integrate(Input input) {
        return input.sieved.integrate();
    }

    @Benchmark
    public int mac(Channel channel) {
        FrameMac sealer = requireNonNull(channel.sealer);
        int mixed = 0;
        for (int left = MEGABYTES * Texts.MEGABYTE; left > 0; left -= BLOCK_BYTES) {
            mixed ^= sealer.next().mac(0, channel.frame.slice(0, Math.min(left, BLOCK_BYTES)))[0];
        }
        return mixed;
    }

    /** One cell of the thesis's table 5.3: five runs with batches of five. */
    @Benchmark
    public double simulate() {
        return Experiment.thesis(REQUESTS / 5, 5, 1)
                .run(1, BatchRule.size(5))
                .get(Measure.TURNAROUND)
                .mean();
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) throw new IllegalStateException(otherwise);
    }
}
