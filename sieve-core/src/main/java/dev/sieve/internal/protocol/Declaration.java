package dev.sieve.internal.protocol;

import dev.sieve.SieveException;

/**
 * What a client says of itself before its first request. The server cannot check the marking.
 *
 * @param marking how the client marks what it sends, such as {@code tags} or {@code policy}
 * @param policy the digest of its policy in hex, or nothing
 * @param clearNames whether the views of a get are to have names
 * @param allowClear whether they may hold text; if not, each is one placeholder
 */
public record Declaration(String marking, String policy, boolean clearNames, boolean allowClear) implements Message {
    static Declaration read(WireReader in) throws SieveException {
        Declaration declaration =
                new Declaration(in.text("marking"), in.text("policy"), in.flag("clear names"), in.flag("allow clear"));
        if (!declaration.policy.matches("([0-9a-f]{64})?")) throw Faults.violation("a policy's digest is malformed");
        return declaration;
    }

    @Override
    public void write(WireWriter out) {
        out.text(marking).text(policy).flag(clearNames).flag(allowClear);
    }

    @Override
    public FrameType type() {
        return FrameType.DECLARE;
    }
}
