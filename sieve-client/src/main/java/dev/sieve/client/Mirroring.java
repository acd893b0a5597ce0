package dev.sieve.client;

import dev.sieve.Delta;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.SenderRules;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Preserver;
import dev.sieve.internal.transfer.Root;
import java.util.List;

/**
 * What a client asks beyond storing what differs.
 *
 * @param strict whether a name that is passed over counts as failed
 */
record Mirroring(MirrorRules rules, boolean strict) {
    /** Returns the rules for these sources, or refuses them if they cannot show what the source lacks. */
    MirrorRules rulesFor(List<Root> roots, boolean listed) throws SieveException {
        if (!rules.deletes()) return rules;
        if (listed) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "deleting cannot be combined with a list of files, because a list does not show which"
                            + " files are gone; mirror whole folders, with exclude patterns");
        }
        return roots.stream().anyMatch(root -> root.name().isEmpty()) ? rules.forContents() : rules;
    }

    /** Refuses to go on with a server that would ignore what was asked for. */
    static void checkServer(Link link, MirrorRules remoteRules, SenderRules sending) throws SieveException {
        Preserver.checkServer(link, remoteRules.preserve(), sending.preserve());
        if (!link.has(Feature.MIRROR) && (!remoteRules.isPlain() || sending.namesGaps()))
            throw tooOld(remoteRules.deletes() || sending.namesGaps() ? "deleting" : "comparing or itemizing as asked");
        if (!link.has(Feature.DELTA) && (sending.delta() == Delta.ALWAYS || sending.compressSecure()))
            throw tooOld(sending.compressSecure() ? "compressing inside TLS" : "sending changes");
    }

    private static SieveException tooOld(String what) {
        return new SieveException(
                SieveException.Kind.REFUSED, "the server is too old for " + what + "; upgrade Sieve on the server");
    }

    /** Returns the result that a name counts as. */
    FileResult judge(FileResult result) {
        if (!strict
                || result.outcome() != FileResult.Outcome.PASSED_OVER
                || result.detail().equals(Destination.NEWER)) return result;
        return FileResult.unsent(result.path(), FileResult.Outcome.NOT_MIRRORED, "passed over: " + result.detail());
    }
}
