package dev.sieve.vault.internal.age;

import java.util.Locale;

/** A public key, written {@code age1...}. */
public final class X25519Recipient implements Recipient {
    private static final String PREFIX = "age";

    private final byte[] point;

    X25519Recipient(byte[] point) {
        this.point = point;
    }

    /** A refusal never quotes the text, which may be a secret key given by mistake. */
    public static X25519Recipient parse(String text) {
        byte[] point = KeyText.decode(PREFIX, text);
        if (point == null) throw new IllegalArgumentException(fault(text));
        try (Secret any = new Secret(new byte[Curve.BYTES])) {
            if (Curve.multiply(any, point) == null) {
                throw new IllegalArgumentException("it is a point of low order, which hides nothing; ask for another");
            }
        }
        return new X25519Recipient(point);
    }

    private static String fault(String text) {
        if (text.toUpperCase(Locale.ROOT).startsWith(X25519Identity.PREFIX)) {
            return "it is a secret key; give its recipient, which sieve vault keygen -y KEY prints";
        }
        if (text.startsWith("ssh-") || text.matches("age1[a-z0-9-]+1.*")) {
            return "SSH, plugin and post-quantum keys are not supported; make a key with sieve vault keygen";
        }
        if (text.startsWith(PREFIX + "1")) return "it is mistyped or incomplete; copy all 62 characters";
        return "it does not start with age1; give what sieve vault keygen printed";
    }

    @Override
    public Stanza wrap(Secret fileKey) {
        return X25519Stanza.wrap(fileKey, this);
    }

    byte[] point() {
        return point;
    }

    @Override
    public String toString() {
        return KeyText.encode(PREFIX, point);
    }
}
