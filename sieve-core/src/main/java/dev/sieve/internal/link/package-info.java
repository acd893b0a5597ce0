/** A session's channels as one blocking, flow-controlled, authenticated link. It knows no sockets. Internal. */
@NullMarked
package dev.sieve.internal.link;

import org.jspecify.annotations.NullMarked;
