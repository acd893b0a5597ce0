/** Whole processes of Sieve against other programs that copy files. It needs Linux, for /proc. */
@NullMarked
package dev.sieve.bench.peers;

import org.jspecify.annotations.NullMarked;
