/** The {@code sieve sim} command. */
@NullMarked
package dev.sieve.cli.sim;

import org.jspecify.annotations.NullMarked;
