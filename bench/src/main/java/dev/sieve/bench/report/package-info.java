/** Statistics, tables and plots. */
@NullMarked
package dev.sieve.bench.report;

import org.jspecify.annotations.NullMarked;
