/** Says which bytes are secret, and sieves a document in memory. */
@NullMarked
package dev.sieve.mark;

import org.jspecify.annotations.NullMarked;
