package dev.sieve.policy.internal;

import dev.sieve.policy.internal.document.DocumentRules;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.format.StructureRules;
import java.util.Map;

/** What a policy says. The outcome is the union of what each rule calls secret. */
public record Rules(ContentRules content, StructureRules structure, DocumentRules documents) {
    /** Returns rules about content alone. */
    public static Rules of(ContentRules content) {
        return new Rules(content, new StructureRules(Map.of(), false), new DocumentRules(content, false, false));
    }
}
