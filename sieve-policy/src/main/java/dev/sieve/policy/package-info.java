/** Marks files automatically, by a policy. */
@NullMarked
package dev.sieve.policy;

import org.jspecify.annotations.NullMarked;
