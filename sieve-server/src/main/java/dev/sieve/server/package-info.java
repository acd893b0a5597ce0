/** The server as a library; start at {@link dev.sieve.server.SieveServer}. */
@NullMarked
package dev.sieve.server;

import org.jspecify.annotations.NullMarked;
