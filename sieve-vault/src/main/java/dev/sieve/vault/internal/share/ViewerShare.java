package dev.sieve.vault.internal.share;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Curve;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Secret;
import dev.sieve.vault.internal.age.X25519Recipient;
import dev.sieve.vault.internal.age.X25519Stanza;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A viewer's part of a {@link Grant}: the scalar b, and a credential that was drawn apart from it. */
public final class ViewerShare implements AutoCloseable {
    private final Secret scalar;
    private final Secret credential;
    private final X25519Recipient collection;

    ViewerShare(Secret scalar, Secret credential, X25519Recipient collection) {
        this.scalar = scalar;
        this.credential = credential;
        this.collection = collection;
    }

    public static ViewerShare read(Path file) throws SieveException {
        if (file.toString().toUpperCase(Locale.ROOT).contains("-SHARE-V1-1")) {
            throw usage("a share was given in place of a file's name; save it in a file, and name that");
        }
        List<ViewerShare> shares = ShareText.read(file, ViewerShare::parse);
        if (shares.size() > 1)
            throw usage(file + " holds " + shares.size() + " shares; keep each in a file of its own");
        return shares.get(0);
    }

    private static ViewerShare parse(String line) {
        String[] words = line.split("\\s+", 2);
        byte[][] fields = ShareText.VIEWER.decode(words[0]);
        if (words.length < 2) {
            throw new IllegalArgumentException("the share's recipient is not on its line; copy the file again");
        }
        return new ViewerShare(new Secret(fields[0]), new Secret(fields[1]), X25519Recipient.parse(words[1]));
    }

    /** Returns the content of its file. */
    public String exposeText() {
        return "# A viewer's share of a Sieve key. Keep it secret, above all from the edge.\n"
                + ShareText.VIEWER.encode(scalar.expose(), credential.expose()) + " " + collection + "\n";
    }

    /** Returns the bytes by which the edge knows this viewer. */
    public byte[] exposeCredential() {
        return credential.expose();
    }

    /** Returns what opens the one file for which an edge sent these points. */
    public Identity with(List<byte[]> transformed) {
        return stanzas -> {
            List<X25519Stanza> usable = X25519Stanza.among(stanzas);
            if (usable.size() != transformed.size()) {
                throw Damage.of("the edge's transform does not fit its header; tell the edge's operator");
            }
            for (int i = 0; i < usable.size(); i++) {
                byte[] product = Curve.multiply(scalar, transformed.get(i));
                if (product == null) throw Damage.of("the edge sent a point of low order; tell the edge's operator");
                try (Secret shared = new Secret(product)) {
                    Secret fileKey = usable.get(i).unwrap(shared, collection);
                    if (fileKey != null) return fileKey;
                }
            }
            throw Damage.wrongKey("this share does not open it: it is not encrypted to " + collection
                    + ", or the edge's share or the header was altered; ask the owner for the right share");
        };
    }

    @Override
    public void close() {
        scalar.close();
        credential.close();
    }

    private static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }
}
