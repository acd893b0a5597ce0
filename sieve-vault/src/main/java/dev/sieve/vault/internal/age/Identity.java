package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What opens the files of one recipient. */
public interface Identity {
    /** Returns the file's key, or null if no stanza is for this identity. */
    @Nullable
    Secret unwrap(List<Stanza> stanzas) throws SieveException;
}
