/** HTTP/1.1 with byte ranges. It must not use the vault, which the users of sieve-server do not have. */
@NullMarked
package dev.sieve.http.internal.server;

import org.jspecify.annotations.NullMarked;
