/** A discrete-event simulator of the batching rules. Start at {@link dev.sieve.sim.Experiment}. */
@NullMarked
package dev.sieve.sim;

import org.jspecify.annotations.NullMarked;
