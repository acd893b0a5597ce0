/** Sends what arrives in a folder, in batches, for as long as it runs. Start at {@link Watcher}. */
@NullMarked
package dev.sieve.client.watch;

import org.jspecify.annotations.NullMarked;
