/** The {@code sieve} command: options, wiring and output. Nothing here is API; the flags and the JSON are. */
@NullMarked
package dev.sieve.cli;

import org.jspecify.annotations.NullMarked;
