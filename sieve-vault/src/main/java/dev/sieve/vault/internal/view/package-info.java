/** A store as its readers see it: under the names that were sent, and decrypted. */
@NullMarked
package dev.sieve.vault.internal.view;

import org.jspecify.annotations.NullMarked;
