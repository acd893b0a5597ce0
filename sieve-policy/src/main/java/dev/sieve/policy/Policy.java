package dev.sieve.policy;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.mark.Marking;
import dev.sieve.policy.internal.PolicyMarker;
import dev.sieve.policy.internal.Rules;
import dev.sieve.policy.internal.file.PolicyReader;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.Detector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Rules that say which bytes of a file are secret, so that files can be sent as they are. Whatever the rules cannot
 * judge is secret. A detector can still miss a secret that has an unusual shape, and public context can identify a
 * person; docs/marking.md has the rules and their limits. Immutable.
 *
 * <pre>{@code builder.marking(Policy.builtin("pii").marking())}</pre>
 */
public final class Policy {
    private final Rules rules;

    private Policy(Rules rules) {
        this.rules = rules;
    }

    /**
     * Reads a policy in YAML or JSON. The keyword files that it names are found from its folder.
     *
     * @throws SieveException of the kind {@code USAGE}, with the line, if it is wrong or cannot be read
     */
    public static Policy load(Path file) throws SieveException {
        String text;
        try {
            text = PolicyReader.text(file, PolicyReader.MAX_BYTES);
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "cannot read the policy " + file + ": " + Causes.of(e)
                            + "; name a YAML or JSON file, or builtin:NAME",
                    e);
        }
        return new Policy(
                PolicyReader.read(text, file.toString(), file.toAbsolutePath().resolveSibling("")));
    }

    /** As {@link #load}, from text. Keyword files are found from the working folder. */
    public static Policy parse(String text) throws SieveException {
        return new Policy(PolicyReader.read(text, "the policy", Path.of("")));
    }

    /** Returns {@code pii}, {@code secrets} or {@code prose}. */
    public static Policy builtin(String name) throws SieveException {
        ContentRules content = switch (name) {
            case "pii", "secrets" -> ContentRules.of(Detector.named(name));
            case "prose" -> new ContentRules(Detector.named("all"), List.of(), List.of(), true);
            default ->
                throw new SieveException(
                        SieveException.Kind.USAGE,
                        "there is no builtin:" + name + "; use builtin:pii, builtin:secrets or builtin:prose");
        };
        return new Policy(Rules.of(content, "builtin:" + name));
    }

    /** Returns the marking that keeps inside TLS what this policy calls secret, and lets the rest travel clear. */
    public Marking marking() {
        return marking(Marking.allPublic());
    }

    /** Returns the marking in which a byte is secret if this policy or {@code other}, such as tags, says so. */
    public Marking marking(Marking other) {
        return Marking.of(new PolicyMarker(rules, other.marker()));
    }
}
