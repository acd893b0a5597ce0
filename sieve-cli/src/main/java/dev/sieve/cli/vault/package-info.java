/** The vault's commands. */
@NullMarked
package dev.sieve.cli.vault;

import org.jspecify.annotations.NullMarked;
