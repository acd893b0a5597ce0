/** Gives each piece of a list to a channel. No sockets and no threads. Internal. */
@NullMarked
package dev.sieve.internal.split;

import org.jspecify.annotations.NullMarked;
