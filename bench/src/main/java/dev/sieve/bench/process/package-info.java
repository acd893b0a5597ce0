/** Other programs: finding and running them, and what they use. */
@NullMarked
package dev.sieve.bench.process;

import org.jspecify.annotations.NullMarked;
