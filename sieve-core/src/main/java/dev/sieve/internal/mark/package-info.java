/** Reads a document in read buffers and says which of its bytes are secret. No sockets. Internal. */
@NullMarked
package dev.sieve.internal.mark;

import org.jspecify.annotations.NullMarked;
