/** The command that gathers the suites. Nothing else depends on it. */
@NullMarked
package dev.sieve.bench.cli;

import org.jspecify.annotations.NullMarked;
