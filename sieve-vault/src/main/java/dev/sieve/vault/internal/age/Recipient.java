package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;

/** Someone for whom a file is encrypted. */
public interface Recipient {
    Stanza wrap(Secret fileKey) throws SieveException;
}
