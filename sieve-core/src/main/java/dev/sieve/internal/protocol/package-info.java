/** The messages and frames of docs/protocol.md, and the order in which they may come. No I/O. Internal. */
@NullMarked
package dev.sieve.internal.protocol;

import org.jspecify.annotations.NullMarked;
