package dev.sieve.vault.internal.file;

import dev.sieve.SieveException;
import dev.sieve.internal.store.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A range of plaintext as a person writes it: FIRST-LAST, FIRST- or -COUNT.
 *
 * @param first counts back from the end if it is negative
 * @param last may lie beyond the end
 */
public record Span(long first, long last) {
    private static final Pattern FORM = Pattern.compile("(?i)(?:(\\d{1,18})([KMG]?))?-(?:(\\d{1,18})([KMG]?))?");

    public static Span parse(String text) throws SieveException {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches() || text.strip().equals("-")) {
            throw refusal(text + " is not a range; write 100-199, 1M- or -4K");
        }
        long last = form.group(3) == null ? Long.MAX_VALUE : bytes(form.group(3), form.group(4));
        if (form.group(1) == null && last > 0) return new Span(-last, Long.MAX_VALUE);
        if (form.group(1) != null && bytes(form.group(1), form.group(2)) <= last) {
            return new Span(bytes(form.group(1), form.group(2)), last);
        }
        throw refusal("the range " + text + " holds no byte; LAST is a position, and cannot come before FIRST");
    }

    private static long bytes(String digits, String unit) {
        int shift = unit.isEmpty() ? 0 : 10 * (1 + "KMG".indexOf(unit.toUpperCase(Locale.ROOT)));
        return Math.min(Long.parseLong(digits), Long.MAX_VALUE >> shift) << shift;
    }

    ReadableByteChannel read(RangeReader file) throws IOException {
        requireWithin(file.size());
        long from = first < 0 ? Math.max(0, file.size() + first) : first;
        return file.read(from, Math.min(last, file.size() - 1) + 1 - from);
    }

    private void requireWithin(long size) throws SieveException {
        if (first >= size)
            throw refusal("the range starts at byte " + first + ", but there are " + size + "; start lower");
    }

    /** For input that can be read only from its start. */
    Filter filter(WritableByteChannel out) throws SieveException {
        if (first >= 0) return new Filter(this, out);
        throw refusal(
                "a range cannot count from the end of a pipe or of armoured text; give FIRST-LAST, or pipe into tail");
    }

    private static SieveException refusal(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }

    /** Takes a whole file, and passes on the span. */
    static final class Filter implements WritableByteChannel {
        private final Span span;
        private final WritableByteChannel out;
        private long position;

        private Filter(Span span, WritableByteChannel out) {
            this.span = span;
            this.out = out;
        }

        @Override
        public int write(ByteBuffer content) throws IOException {
            int bytes = content.remaining();
            long from = Math.max(0, span.first - position);
            long to = Math.min(bytes - 1, span.last - position) + 1;
            if (from < to) {
                ByteBuffer part = content.slice(content.position() + (int) from, (int) (to - from));
                CipherPipeline.writeFully(out, part);
            }
            content.position(content.limit());
            position += bytes;
            return bytes;
        }

        void finish() throws SieveException {
            span.requireWithin(position);
        }

        @Override
        public boolean isOpen() {
            return out.isOpen();
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
