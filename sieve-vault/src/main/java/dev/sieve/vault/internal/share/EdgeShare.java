package dev.sieve.vault.internal.share;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Sha256;
import dev.sieve.vault.internal.age.Curve;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Secret;
import dev.sieve.vault.internal.age.Stanza;
import dev.sieve.vault.internal.age.X25519Stanza;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The edge's part of a {@link Grant}: the scalar a, and a hash by which to know the viewer. */
public final class EdgeShare implements AutoCloseable {
    /** Each costs the edge a multiplication. */
    public static final int MAX_STANZAS = 32;

    private final Secret scalar;
    private final String verifier;

    EdgeShare(Secret scalar, String verifier) {
        this.scalar = scalar;
        this.verifier = verifier;
    }

    static EdgeShare parse(String line) {
        byte[][] fields = ShareText.EDGE.decode(line);
        return new EdgeShare(new Secret(fields[0]), HexFormat.of().formatHex(fields[1]));
    }

    /** A credential is 256 random bits, so a plain hash is enough, and the time to look one up gives nothing away. */
    static String verifierOf(byte[] credential) {
        return HexFormat.of().formatHex(Sha256.ofJdk().digest(credential));
    }

    /** Returns the content of its file. */
    public String exposeText() {
        return "# An edge's share of a Sieve key. Deleting it from the edge revokes its viewer.\n"
                + ShareText.EDGE.encode(scalar.expose(), HexFormat.of().parseHex(verifier)) + "\n";
    }

    String verifier() {
        return verifier;
    }

    /** Returns T for each X25519 stanza, since nothing says which of them is the collection's. */
    public List<byte[]> transform(List<Stanza> stanzas) throws SieveException {
        List<X25519Stanza> usable = X25519Stanza.among(stanzas);
        if (usable.isEmpty()) throw Damage.wrongKey("it is not encrypted to a public key; encrypt it again with -r");
        if (usable.size() > MAX_STANZAS) {
            throw Damage.wrongKey("it has over " + MAX_STANZAS + " recipients; encrypt it again for fewer");
        }
        List<byte[]> points = new ArrayList<>();
        for (X25519Stanza stanza : usable) {
            byte[] point = Curve.multiply(scalar, stanza.share());
            if (point == null) throw Damage.header("a share is a point of low order");
            points.add(point);
        }
        return points;
    }

    @Override
    public void close() {
        scalar.close();
    }
}
