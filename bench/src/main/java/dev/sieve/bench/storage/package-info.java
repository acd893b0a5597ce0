/** Whole files against chunks on disk and in a database, after Aubert and Michaelsen (2023). */
@NullMarked
package dev.sieve.bench.storage;

import org.jspecify.annotations.NullMarked;
