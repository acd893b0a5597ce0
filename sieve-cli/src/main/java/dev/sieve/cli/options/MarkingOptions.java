package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.mark.Marking;
import dev.sieve.policy.Policy;
import dev.sieve.policy.internal.document.PdfSetup;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The operator's word on what may travel clear. */
public final class MarkingOptions {
    static final String BUILTIN = "builtin:";

    @Option(names = "--secure-only", description = "Everything goes over TLS (the default).")
    private boolean secureOnly;

    @Option(names = "--marked", description = "Text between <$S> and <$E> is secret; the rest may travel in the clear.")
    private boolean marked;

    @Option(names = "--tags", paramLabel = "OPEN,CLOSE", description = "Like --marked, but with these tags.")
    private @Nullable String tags;

    @Option(
            names = "--single-pass",
            description =
                    "With --marked: read each file only once, and check its tags only 1 MiB ahead of what is sent.")
    private boolean singlePass;

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "This policy says what is secret: a YAML file, builtin:pii, builtin:secrets or builtin:prose."
                    + " With --marked, text is secret if either says so.")
    private @Nullable Path policy;

    @Option(names = "--public", description = "All content may travel in the clear. It is still authenticated.")
    private boolean allPublic;

    /** Returns the marking, or null if no flag chose one. */
    public @Nullable Marking marking(boolean stripTags) throws SieveException {
        boolean byTags = marked || tags != null;
        if ((secureOnly ? 1 : 0) + (byTags || policy != null ? 1 : 0) + (allPublic ? 1 : 0) > 1) {
            String other = policy == null ? "--marked" : "--policy";
            throw Usage.error("--secure-only, " + other + " and --public exclude each other; give one");
        }
        if (!byTags && (singlePass || stripTags)) {
            throw Usage.error((stripTags ? "--strip-tags" : "--single-pass") + " needs --marked; add it, or drop this");
        }
        if (!byTags && policy != null) return load("--policy", policy).marking();
        if (!byTags) return allPublic ? Marking.allPublic() : secureOnly ? Marking.secureOnly() : null;
        Marking marking = tags == null ? Marking.tags() : parse(tags);
        if (singlePass) marking = marking.singlePass();
        if (stripTags) marking = marking.strippingTags();
        return policy == null ? marking : load("--policy", policy).marking(marking);
    }

    /** Reads the value of an option that names a policy. */
    public static Policy load(String option, Path policy) throws SieveException {
        String name = policy.toString();
        if (name.isEmpty())
            throw Usage.error(option + " is empty, perhaps because a variable is not set; name a policy");
        PdfSetup.ownProcess();
        return name.startsWith(BUILTIN) ? Policy.builtin(name.substring(BUILTIN.length())) : Policy.load(policy);
    }

    private static Marking parse(String pair) throws SieveException {
        String[] parts = pair.split(",", -1);
        if (parts.length != 2)
            throw Usage.error("--tags takes two tags with one comma between them, such as '[[s]],[[e]]'");
        try {
            return Marking.tags(parts[0].strip(), parts[1].strip());
        } catch (IllegalArgumentException e) {
            throw Usage.error("--tags: " + e.getMessage());
        }
    }
}
