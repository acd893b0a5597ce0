/** Sockets and TLS, on Netty. Internal. */
@NullMarked
package dev.sieve.internal.net;

import org.jspecify.annotations.NullMarked;
