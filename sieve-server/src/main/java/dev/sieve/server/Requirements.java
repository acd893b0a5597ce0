package dev.sieve.server;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Declaration;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import org.jspecify.annotations.Nullable;

/**
 * What a server asks of a client that sends. The view is checked as it arrives, but the marking is the client's word.
 *
 * @param marker the marking that it must declare, or null for any
 */
record Requirements(@Nullable Marker marker, boolean view) {
    private static final int SHOWN_DIGITS = 12;

    void check(Link link) throws SieveException {
        if (marker == null && !view) return;
        if (!link.has(Feature.DECLARATION))
            throw refusal("this server requires a policy, and this client is too old to say which one it uses; "
                    + "upgrade the client");
        if (view && !link.has(Feature.VIEW))
            throw refusal("this server takes only files that a monitor can inspect; send with --inspectable");
        if (marker == null) return;
        Declaration declared = link.views().declaration();
        String kind = declared == null ? Marker.allSecret().kind() : declared.marking();
        String digest = declared == null ? "" : declared.policy();
        if (kind.equals(marker.kind()) && (marker.policyDigest().isEmpty() || digest.equals(marker.policyDigest())))
            return;
        throw refusal("this server requires the marking " + describe(marker.kind(), marker.policyDigest())
                + ", and the client declares " + describe(kind, digest)
                + "; get the policy from its admin, and send with that alone");
    }

    private static String describe(String kind, String digest) {
        boolean policy = kind.startsWith("policy") && !digest.isEmpty();
        return "'" + kind + "'" + (policy ? " with the digest " + digest.substring(0, SHOWN_DIGITS) : "");
    }

    private static SieveException refusal(String reason) {
        return new SieveException(SieveException.Kind.REFUSED, reason);
    }
}
