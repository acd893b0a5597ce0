package dev.sieve.client;

import dev.sieve.internal.Internal;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Names;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a client opens a server's encrypted files. The vault supplies it, so that a client needs no vault otherwise.
 *
 * @param wrapper makes a backend decrypt what is stored into it
 * @param extensions end the names of encrypted files
 */
@Internal
public record Decryption(UnaryOperator<Backend> wrapper, List<String> extensions) {
    private static final Pattern VERSION = Pattern.compile("(?s)(.*)(\\.~\\d+~)");

    /** Returns the name that a stored file or an old version of it is restored under, or null if it is not encrypted. */
    @Nullable
    String plainName(String stored) {
        Matcher version = VERSION.matcher(stored);
        String name = version.matches() ? version.group(1) : stored;
        for (String extension : extensions) {
            if (name.endsWith(extension) && !Names.last(name).equals(extension))
                return name.substring(0, name.length() - extension.length()) + stored.substring(name.length());
        }
        return null;
    }
}
