/** Text for people: escaping, sizes, and the causes of failures. Internal. */
@NullMarked
package dev.sieve.internal.text;

import org.jspecify.annotations.NullMarked;
