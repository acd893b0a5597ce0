/** The benchmark command, and what its parts share. */
@NullMarked
package dev.sieve.bench;

import org.jspecify.annotations.NullMarked;
