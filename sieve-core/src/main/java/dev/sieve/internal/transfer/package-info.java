/** The sender, the receiver, and the rules of a transfer for every backend. Internal. */
@NullMarked
package dev.sieve.internal.transfer;

import org.jspecify.annotations.NullMarked;
