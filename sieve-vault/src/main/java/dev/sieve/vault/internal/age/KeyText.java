package dev.sieve.vault.internal.age;

import com.exceptionfactory.jagged.bech32.Bech32;
import com.exceptionfactory.jagged.bech32.Bech32Address;
import org.jspecify.annotations.Nullable;

/** Keys as Bech32 text, whose checksum catches typing errors. */
final class KeyText {
    private KeyText() {}

    static String encode(String prefix, byte[] key) {
        return Bech32.getEncoder().encode(prefix, key).toString();
    }

    /** Returns null unless the text is a key with this prefix. The library's reason might quote a secret. */
    static byte @Nullable [] decode(String prefix, String text) {
        try {
            Bech32Address address = Bech32.getDecoder().decode(text);
            byte[] key = address.getData();
            return key.length == Curve.BYTES && encode(prefix, key).equals(text) ? key : null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }
}
