/** The values that clients and servers share: failures, results and choices. */
@NullMarked
package dev.sieve;

import org.jspecify.annotations.NullMarked;
