/** How fast files are encrypted: by threads and batch, after Patel (2023), and against the age tool. */
@NullMarked
package dev.sieve.bench.vault;

import org.jspecify.annotations.NullMarked;
