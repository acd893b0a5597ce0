/** Sockets and TLS, on Netty. Internal. */
@NullMarked
package dev.sieve.internal.transport;

import org.jspecify.annotations.NullMarked;
