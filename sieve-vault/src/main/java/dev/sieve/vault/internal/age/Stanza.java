package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.cipher.Aead;
import dev.sieve.vault.internal.cipher.Algorithm;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's key, wrapped for one recipient. */
public final class Stanza {
    static final int FILE_KEY_BYTES = 16;

    /** Each wrapping key is used once. */
    private static final byte[] ZERO_NONCE = new byte[Algorithm.CHACHA20_POLY1305.nonceBytes()];

    private final List<String> words;
    private final byte[] body;

    /** The first word is the type, and the others are its arguments. */
    Stanza(List<String> words, byte[] body) {
        this.words = List.copyOf(words);
        this.body = body;
    }

    static Stanza wrap(Secret fileKey, Secret wrappingKey, String... words) {
        ByteBuffer body = ByteBuffer.allocate(FILE_KEY_BYTES + Aead.TAG_BYTES);
        try (Aead cipher = Algorithm.CHACHA20_POLY1305.create(wrappingKey.expose())) {
            cipher.encrypt(ZERO_NONCE, ByteBuffer.wrap(fileKey.expose()), body);
        }
        return new Stanza(List.of(words), body.array());
    }

    /** Returns null if the stanza was wrapped under another key. */
    @Nullable
    Secret unwrap(Secret wrappingKey) {
        ByteBuffer fileKey = ByteBuffer.allocate(FILE_KEY_BYTES);
        try (Aead cipher = Algorithm.CHACHA20_POLY1305.create(wrappingKey.expose())) {
            return cipher.decrypt(ZERO_NONCE, ByteBuffer.wrap(body), fileKey) ? new Secret(fileKey.array()) : null;
        }
    }

    /** Refuses a stanza of a known type unless it has so many arguments and wraps exactly one file key. */
    void requireShape(int arguments) throws SieveException {
        if (words.size() != 1 + arguments) throw Damage.header("an " + type() + " stanza has the wrong arguments");
        if (body.length != FILE_KEY_BYTES + Aead.TAG_BYTES) {
            throw Damage.header("an " + type() + " stanza has a body of the wrong size");
        }
    }

    String type() {
        return words.get(0);
    }

    List<String> words() {
        return words;
    }

    byte[] body() {
        return body;
    }
}
