/** The commands of {@code sieve edge}. */
@NullMarked
package dev.sieve.cli.edge;

import org.jspecify.annotations.NullMarked;
