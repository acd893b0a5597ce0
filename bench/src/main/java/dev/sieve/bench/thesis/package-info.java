/** The experiments of Lim (2011) and the costs of single steps, in JMH. */
@NullMarked
package dev.sieve.bench.thesis;

import org.jspecify.annotations.NullMarked;
