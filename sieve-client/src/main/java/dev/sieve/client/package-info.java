/** The client as a library; start at {@link dev.sieve.client.SieveClient}. */
@NullMarked
package dev.sieve.client;

import org.jspecify.annotations.NullMarked;
