package dev.sieve.vault.internal.share;

import com.exceptionfactory.jagged.bech32.Bech32;
import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.KeyFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.bouncycastle.util.Arrays;

/** The spelling of each kind of share: two fields in Bech32, under a prefix that names the kind and the version. */
enum ShareText {
    EDGE("SIEVE-EDGE-SHARE-", "an edge's share"),
    VIEWER("SIEVE-VIEWER-SHARE-", "a viewer's share");

    static final int FIELD_BYTES = 32;

    private static final String VERSION = "V1-";

    private final String prefix;
    private final String description;

    ShareText(String prefix, String description) {
        this.prefix = prefix;
        this.description = description;
    }

    /** Returns the shares in a file, of which there is at least one. */
    static <T> List<T> read(Path file, Function<String, T> parser) throws SieveException {
        return KeyFile.read(file, "holds no share; copy the file again, or make one with sieve edge grant", parser);
    }

    String encode(byte[] first, byte[] second) {
        return Bech32.getEncoder()
                .encode(prefix + VERSION, Arrays.concatenate(first, second))
                .toString();
    }

    /** Returns the two fields. A refusal never quotes the text, nor the library's reason, which might. */
    byte[][] decode(String text) {
        if (!text.startsWith(prefix + VERSION)) throw new IllegalArgumentException(fault(text));
        try {
            byte[][] fields = halves(Bech32.getDecoder().decode(text).getData());
            if (encode(fields[0], fields[1]).equals(text)) return fields;
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            // The same advice follows.
        }
        throw new IllegalArgumentException("the share is mistyped or incomplete; copy the file again");
    }

    private static byte[][] halves(byte[] data) {
        return new byte[][] {
            Arrays.copyOfRange(data, 0, FIELD_BYTES), Arrays.copyOfRange(data, FIELD_BYTES, 2 * FIELD_BYTES)
        };
    }

    private String fault(String text) {
        String wanted = "; give " + description + ", which sieve edge grant makes";
        if (text.startsWith(prefix)) return "the share is of a later version; upgrade sieve";
        if (text.toUpperCase(Locale.ROOT).startsWith(prefix))
            return "the share is not in capitals; copy the file again";
        if (text.startsWith("AGE-SECRET-KEY-")) return "it is a whole key, which should stay with its owner" + wanted;
        for (ShareText other : values()) {
            if (text.startsWith(other.prefix)) {
                return "it is " + other.description + ", and whoever has both shares has the whole key" + wanted;
            }
        }
        return "it is not a share" + wanted;
    }
}
