/** Authenticated ciphers for single chunks, from a native library where there is one. */
@NullMarked
package dev.sieve.vault.internal.cipher;

import org.jspecify.annotations.NullMarked;
