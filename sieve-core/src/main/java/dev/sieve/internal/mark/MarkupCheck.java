package dev.sieve.internal.mark;

import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.os.Libc;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.os.Workers;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.IntBuffer;

/** Checks a file's markup to its end. Nothing is sent meanwhile, so several cores take a stripe each. */
final class MarkupCheck {
    private static final int READS_PER_STRIPE = 16;
    private static final int STRIPES_IN_FLIGHT = 2 * Math.min(4, Workers.CPU_THREADS);

    /** From this size on, the C library's search repays the time that it takes to load. */
    private static final long LIBC_FILE_BYTES = 32 << 20;

    private record Stripe(Markup markup, IntBuffer fingerprints) {}

    private final Document file;
    private final TagPair tags;
    private final Encoding encoding;
    private final int bodyBytes;

    MarkupCheck(Document file, TagPair tags, Encoding encoding, int bodyBytes) {
        this.file = file;
        this.tags = tags;
        this.encoding = encoding;
        this.bodyBytes = bodyBytes;
    }

    /** Returns the markup, and notes the fingerprint of each read buffer that a {@link DocumentReader} will read. */
    Markup run(IntSpool fingerprints) throws IOException {
        if (file.size() >= LIBC_FILE_BYTES) Libc.load();
        Markup markup = Markup.ofDocument();
        long stripeBytes = (long) READS_PER_STRIPE * bodyBytes;
        long next = 0;
        try (OrderedWork<Stripe> running = new OrderedWork<>(Workers.cpu(), STRIPES_IN_FLIGHT)) {
            while (markup.fault() == null && (next < file.size() || !running.isEmpty())) {
                for (; next < file.size() && !running.isFull(); next += stripeBytes) {
                    long from = next;
                    running.submit(() -> check(from, Math.min(file.size(), from + stripeBytes)), () -> {});
                }
                Stripe stripe = running.take();
                markup.append(stripe.markup());
                while (stripe.fingerprints().hasRemaining())
                    fingerprints.add(stripe.fingerprints().get());
            }
        }
        markup.endOfDocument();
        return markup;
    }

    private Stripe check(long from, long to) throws IOException {
        TagFinder finder = new TagFinder(tags, encoding, false);
        Markup markup = Markup.ofStretch();
        IntBuffer fingerprints = IntBuffer.allocate(READS_PER_STRIPE);
        ByteBuf buffer = Buffers.direct(bodyBytes + 2 * ReadBuffer.MARGIN_BYTES + 1);
        try {
            for (long offset = from; offset < to && markup.fault() == null; offset += bodyBytes) {
                int before = (int) Math.min(ReadBuffer.MARGIN_BYTES, offset);
                int limit = before + (int) Math.min(bodyBytes + ReadBuffer.MARGIN_BYTES, file.size() - offset);
                file.read(offset - before, buffer.nioBuffer(0, limit));
                ReadBuffer read =
                        ReadBuffer.terminated(buffer, offset, before, Math.min(before + bodyBytes, limit), limit, 0);
                finder.scan(read, markup, (opens, start, end) -> {});
                fingerprints.put(read.fingerprint());
            }
        } finally {
            buffer.release();
        }
        return new Stripe(markup, fingerprints.flip());
    }
}
