package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stanza for a public key. Its key comes from a secret that the recipient shares with an ephemeral key. */
public final class X25519Stanza {
    private static final String TYPE = "X25519";
    private static final String LABEL = "age-encryption.org/v1/X25519";

    private final Stanza stanza;
    private final byte[] share;

    private X25519Stanza(Stanza stanza, byte[] share) {
        this.stanza = stanza;
        this.share = share;
    }

    /** Returns those of this type, in order, and refuses a malformed one. */
    public static List<X25519Stanza> among(List<Stanza> stanzas) throws SieveException {
        List<X25519Stanza> found = new ArrayList<>();
        for (Stanza stanza : stanzas) {
            if (!stanza.type().equals(TYPE)) continue;
            stanza.requireShape(1);
            found.add(new X25519Stanza(stanza, Base64Text.decode(stanza.words().get(1), Curve.BYTES, "a share")));
        }
        return found;
    }

    static Stanza wrap(Secret fileKey, X25519Recipient recipient) {
        try (Secret ephemeral = Secret.random(Curve.BYTES);
                Secret shared = new Secret(Objects.requireNonNull(Curve.multiply(ephemeral, recipient.point())))) {
            byte[] share = Curve.publicKey(ephemeral);
            try (Secret key = wrappingKey(shared, share, recipient)) {
                return Stanza.wrap(fileKey, key, TYPE, Base64Text.encode(share));
            }
        }
    }

    /** Returns the ephemeral public key. */
    public byte[] share() {
        return share.clone();
    }

    /** Returns the file's key, or null if that is not the secret or the stanza is for someone else. */
    public @Nullable Secret unwrap(Secret shared, X25519Recipient recipient) {
        try (Secret key = wrappingKey(shared, share, recipient)) {
            return stanza.unwrap(key);
        }
    }

    private static Secret wrappingKey(Secret shared, byte[] share, X25519Recipient recipient) {
        return shared.derive(org.bouncycastle.util.Arrays.concatenate(share, recipient.point()), LABEL);
    }
}
