/** What a server's metrics share with a watcher's. It is no part of the API. */
@NullMarked
package dev.sieve.server.internal;

import org.jspecify.annotations.NullMarked;
