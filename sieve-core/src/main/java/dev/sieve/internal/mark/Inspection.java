package dev.sieve.internal.mark;

import dev.sieve.internal.mark.Chunk.Runs;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reports how a document is marked, without sending it. It streams, so a file of any size will do. */
public final class Inspection {
    public interface RunVisitor {
        void visit(ByteBuffer bytes, boolean secret) throws IOException;
    }

    /** Is called just after the last byte of each secret range, with the policy's rules that marked any of it. */
    public interface RangeVisitor {
        void visit(long from, long to, List<String> rules) throws IOException;
    }

    public record Totals(long secureBytes, long plainBytes, long size) {}

    private Inspection() {}

    /** Reads a stream to its end, and closes it. */
    public static Totals walk(MarkedStream stream, RunVisitor runVisitor, RangeVisitor rangeVisitor)
            throws IOException {
        long offset = 0;
        long secureBytes = 0;
        long plainBytes = 0;
        OpenRange range = new OpenRange(rangeVisitor);
        try (stream) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                try {
                    if (chunk.holeBytes() > 0) range.end();
                    offset += chunk.holeBytes();
                    Runs runs = chunk.runs();
                    for (int run = 0; run < runs.count(); run++) {
                        int start = runs.start(run);
                        int end = runs.end(run);
                        if (!runs.isSecret(run)) range.end();
                        else range.extend(offset + start, offset + end, stream.rulesOf(start, end));
                        runVisitor.visit(chunk.content().nioBuffer(start, end - start), runs.isSecret(run));
                    }
                    offset += chunk.length();
                    secureBytes += runs.bytes(true);
                    plainBytes += runs.bytes(false);
                } finally {
                    chunk.release();
                }
            }
        }
        range.end();
        return new Totals(secureBytes, plainBytes, offset);
    }

    /** Writes the public bytes and any placeholders, and closes the stream. */
    public static void writeClear(MarkedStream stream, OutputStream out) throws IOException {
        try (stream) {
            for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
                try {
                    Runs runs = chunk.runs();
                    byte[] text = ByteBufUtil.getBytes(chunk.content(), 0, chunk.length());
                    for (int run = 0; run <= runs.count(); run++) {
                        out.write(chunk.placeholderBefore(run));
                        if (run < runs.count() && !runs.isSecret(run))
                            out.write(text, runs.start(run), runs.end(run) - runs.start(run));
                    }
                } finally {
                    chunk.release();
                }
            }
        }
    }

    /** Joins the secret runs of neighbouring chunks. */
    private static final class OpenRange {
        private final RangeVisitor visitor;
        private final Set<String> rules = new TreeSet<>();
        private long from;
        private long to;

        OpenRange(RangeVisitor visitor) {
            this.visitor = visitor;
        }

        void extend(long start, long end, List<String> more) {
            if (from == to) from = start;
            to = end;
            rules.addAll(more);
        }

        void end() throws IOException {
            if (to > from) visitor.visit(from, to, List.copyOf(rules));
            from = to;
            rules.clear();
        }
    }
}
