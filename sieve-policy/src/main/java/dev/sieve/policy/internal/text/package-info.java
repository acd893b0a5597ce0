/** Text in pieces, and the marks that are made on it. */
@NullMarked
package dev.sieve.policy.internal.text;

import org.jspecify.annotations.NullMarked;
