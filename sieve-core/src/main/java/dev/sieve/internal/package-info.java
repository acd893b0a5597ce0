/** Sieve's machinery. Nothing in or below an {@code internal} package is promised to other programs. */
@NullMarked
package dev.sieve.internal;

import org.jspecify.annotations.NullMarked;
