package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Base64 with one spelling for each value, which age demands so that a file cannot be changed unnoticed. */
final class Base64Text {
    private static final Base64.Encoder UNPADDED = Base64.getEncoder().withoutPadding();

    private Base64Text() {}

    static String encode(byte[] bytes) {
        return UNPADDED.encodeToString(bytes);
    }

    /** Decodes a header's field. */
    static byte[] decode(String text, String what) throws SieveException {
        byte[] bytes = canonical(text, UNPADDED);
        if (bytes == null) throw Damage.header(what + " is not canonical base64");
        return bytes;
    }

    static byte[] decode(String text, int length, String what) throws SieveException {
        byte[] bytes = decode(text, what);
        if (bytes.length != length) throw Damage.header(what + " has " + bytes.length + " bytes, not " + length);
        return bytes;
    }

    /** Returns null unless the encoder would have written exactly this text. */
    static byte @Nullable [] canonical(String text, Base64.Encoder encoder) {
        try {
            byte[] bytes = Base64.getDecoder().decode(text);
            return encoder.encodeToString(bytes).equals(text) ? bytes : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }
}
