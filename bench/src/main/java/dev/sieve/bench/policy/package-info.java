/** How fast policies mark. */
@NullMarked
package dev.sieve.bench.policy;

import org.jspecify.annotations.NullMarked;
