/** Sets a real watcher beside the simulator. */
@NullMarked
package dev.sieve.bench.watch;

import org.jspecify.annotations.NullMarked;
