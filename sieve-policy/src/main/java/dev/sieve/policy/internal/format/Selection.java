package dev.sieve.policy.internal.format;

import dev.sieve.internal.filter.Excludes;
import dev.sieve.policy.internal.find.ContentRules;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The columns or paths that a policy names for some files.
 *
 * @param files patterns in lower case
 * @param listsPublic whether what is named is public and all else secret, or the other way round
 * @param scans by column or path, the detectors that run only there
 * @param optional whether a secret path may match nothing
 */
public record Selection(
        Excludes files, boolean listsPublic, List<String> names, Map<String, ContentRules> scans, boolean optional) {
    /** Returns a selection for every file, in which just these are secret. */
    static Selection secret(List<String> names, boolean optional) {
        return new Selection(Excludes.of(List.of()), false, names, Map.of(), optional);
    }

    boolean appliesTo(String fileName) {
        return files.patterns().isEmpty()
                || (!fileName.isEmpty() && files.matches(fileName.toLowerCase(Locale.ROOT), false));
    }
}
