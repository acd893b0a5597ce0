/** The commands under {@code sieve vault} and {@code sieve edge}. */
@NullMarked
package dev.sieve.cli.vault;

import org.jspecify.annotations.NullMarked;
