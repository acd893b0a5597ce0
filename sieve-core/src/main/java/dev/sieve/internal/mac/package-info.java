/** Keys and tags for plain channels, from library primitives. Internal. */
@NullMarked
package dev.sieve.internal.mac;

import org.jspecify.annotations.NullMarked;
