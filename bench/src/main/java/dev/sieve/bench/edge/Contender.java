package dev.sieve.bench.edge;

import dev.sieve.bench.Scratch;
import dev.sieve.http.internal.edge.Edge;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Locale;

/** The forms that are compared. */
enum Contender {
    PASSTHROUGH(100),
    SIEVE(Double.NaN),
    SIEVE_UNCACHED(Double.NaN),
    AES_REENCRYPT(51.3),
    RSA_ENCRYPT(18.7),
    RSA_DECRYPT(0.5);

    /** Of passthrough's throughput, from section 5 of the paper. */
    final double publishedPercent;

    Contender(double publishedPercent) {
        this.publishedPercent = publishedPercent;
    }

    /** Makes new keys. */
    Form form(Scratch scratch) throws IOException, GeneralSecurityException {
        return switch (this) {
            case PASSTHROUGH -> new Passthrough();
            case SIEVE -> new SplitKey(scratch.folder("shares"), Edge.DEFAULT_CACHED_TRANSFORMS);
            case SIEVE_UNCACHED -> new SplitKey(scratch.folder("shares"), 0);
            case AES_REENCRYPT -> new AesReencryption();
            case RSA_ENCRYPT -> new RsaSplit(false);
            case RSA_DECRYPT -> new RsaSplit(true);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
