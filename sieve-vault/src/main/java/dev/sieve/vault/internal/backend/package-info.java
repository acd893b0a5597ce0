/** Encryption as a backend that wraps another. */
@NullMarked
package dev.sieve.vault.internal.backend;

import org.jspecify.annotations.NullMarked;
