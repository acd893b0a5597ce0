package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.io.ByteArrayOutputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Unpacks within a limit. */
final class Deflate {
    private Deflate() {}

    /** Returns the content, or null unless the bytes are one whole stream with at most {@code slack} bytes after it. */
    static byte @Nullable [] unpack(Text packed, boolean zlib, int slack, Verdicts budget) throws Doubt {
        Inflater inflater = new Inflater(!zlib);
        try {
            inflater.setInput(packed.bytes, packed.from, packed.to - packed.from);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] buffer = new byte[16 * Limits.KIB];
            while (!inflater.finished()) {
                int length = inflater.inflate(buffer);
                if (length == 0 && !inflater.finished()) return null;
                budget.countUnpacked(length);
                Verdicts.checkPart((long) out.size() + length);
                out.write(buffer, 0, length);
            }
            return inflater.getRemaining() <= slack ? out.toByteArray() : null;
        } catch (DataFormatException e) {
            return null;
        } finally {
            inflater.end();
        }
    }
}
