/** HTTP/1.1 with byte ranges, for the vault and the edge. It serves the command, and is no part of the library's API. */
@NullMarked
package dev.sieve.server.internal.http;

import org.jspecify.annotations.NullMarked;
