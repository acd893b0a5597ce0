/** The edge, which serves files that it cannot read, and its client. */
@NullMarked
package dev.sieve.http.internal.edge;

import org.jspecify.annotations.NullMarked;
