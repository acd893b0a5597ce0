package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.server.ServerBuilder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a server asks of its senders. */
public final class RequirementOptions {
    @Option(
            names = "--require-policy",
            paramLabel = "FILE",
            description = "Refuse a sender that does not use this policy. This catches mistakes, but a client can lie.")
    private @Nullable Path policy;

    @Option(names = "--require-inspectable", description = "Refuse a sender that does not use --inspectable.")
    private boolean inspectable;

    public void applyTo(ServerBuilder builder, boolean requireSecure) throws SieveException {
        if (requireSecure && (inspectable || policy != null)) {
            throw Usage.error("--require-secure and " + (inspectable ? "--require-inspectable" : "--require-policy")
                    + " together would refuse every sender; give one or the other");
        }
        if (policy != null)
            builder.requireMarking(
                    MarkingOptions.load("--require-policy", policy).marking());
        builder.requireInspectable(inspectable);
    }
}
