package dev.sieve.internal.protocol;

import dev.sieve.Delta;
import dev.sieve.SieveException;
import dev.sieve.internal.meta.Preservation;
import java.util.List;

/**
 * The choices of a sender that the first release did not have.
 *
 * @param compressSecure whether frames are also compressed inside TLS
 * @param namesGaps whether the receiver deletes, and so must hear of each {@link Gap}
 */
public record SenderRules(Delta delta, boolean compressSecure, boolean namesGaps, Preservation preserve) {
    public static final SenderRules NONE = new SenderRules(Delta.NEVER, false, false);

    private static final List<Delta> DELTAS = List.of(Delta.NEVER, Delta.AUTO, Delta.ALWAYS);

    public SenderRules(Delta delta, boolean compressSecure, boolean namesGaps) {
        this(delta, compressSecure, namesGaps, Preservation.NONE);
    }

    static SenderRules read(WireReader in) throws SieveException {
        boolean deltas = in.has(Feature.DELTA);
        return new SenderRules(
                deltas ? in.choice("delta", DELTAS) : Delta.NEVER,
                deltas && in.flag("compress secure"),
                in.has(Feature.MIRROR) && in.flag("name gaps"),
                PreservationField.read(in));
    }

    void write(WireWriter out) {
        if (out.has(Feature.DELTA)) out.choice(delta, DELTAS).flag(compressSecure);
        if (out.has(Feature.MIRROR)) out.flag(namesGaps);
        PreservationField.write(preserve, out);
    }
}
