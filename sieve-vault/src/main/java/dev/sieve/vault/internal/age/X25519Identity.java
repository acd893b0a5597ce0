package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A secret key, written {@code AGE-SECRET-KEY-1...}. Any thread may use it. */
public final class X25519Identity implements Identity, AutoCloseable {
    static final String PREFIX = "AGE-SECRET-KEY-";

    private final Secret scalar;
    private final X25519Recipient recipient;

    private X25519Identity(Secret scalar) {
        this.scalar = scalar;
        recipient = new X25519Recipient(Curve.publicKey(scalar));
    }

    public static X25519Identity generate() {
        return new X25519Identity(Secret.random(Curve.BYTES));
    }

    /** A refusal never quotes the text. */
    public static X25519Identity parse(String text) {
        byte[] scalar = KeyText.decode(PREFIX, text);
        if (scalar == null) throw new IllegalArgumentException(fault(text));
        return new X25519Identity(new Secret(scalar));
    }

    private static String fault(String text) {
        if (text.startsWith(PREFIX + "1")) return "it is mistyped or incomplete; copy all 74 characters";
        if (text.startsWith("age1")) return "it is a recipient, which only encrypts; give the secret key";
        if (text.startsWith(Header.MAGIC) || text.startsWith("-----BEGIN AGE")) {
            return "it is an encrypted file; if that holds the key, give -i <(sieve vault decrypt FILE)";
        }
        if (text.startsWith("AGE-") || text.startsWith("-----BEGIN")) {
            return "SSH, plugin and post-quantum keys are not supported; use the age tool for those";
        }
        return "it does not start with " + PREFIX + "1; give a file that sieve vault keygen or age-keygen made";
    }

    public X25519Recipient recipient() {
        return recipient;
    }

    /** Returns the scalar as it is stored, not yet clamped. It stays this identity's to wipe. */
    public Secret scalar() {
        return scalar;
    }

    public String exposeText() {
        return KeyText.encode(PREFIX, scalar.expose());
    }

    @Override
    public @Nullable Secret unwrap(List<Stanza> stanzas) throws SieveException {
        for (X25519Stanza stanza : X25519Stanza.among(stanzas)) {
            byte[] product = Curve.multiply(scalar, stanza.share());
            if (product == null) throw Damage.header("a share is a point of low order");
            try (Secret shared = new Secret(product)) {
                Secret fileKey = stanza.unwrap(shared, recipient);
                if (fileKey != null) return fileKey;
            }
        }
        return null;
    }

    @Override
    public void close() {
        scalar.close();
    }
}
