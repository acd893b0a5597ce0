package dev.sieve.policy.internal.format;

import dev.sieve.internal.filter.Excludes;
import java.util.List;
import java.util.Locale;

/**
 * The columns or paths that a policy names for some files.
 *
 * @param files patterns in lower case
 * @param listsPublic whether what is named is public and all else secret, or the other way round
 */
public record Selection(Excludes files, boolean listsPublic, List<String> names) {
    boolean appliesTo(String fileName) {
        return files.patterns().isEmpty()
                || (!fileName.isEmpty() && files.matches(fileName.toLowerCase(Locale.ROOT), false));
    }
}
