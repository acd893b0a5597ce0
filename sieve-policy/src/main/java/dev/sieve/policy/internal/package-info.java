/** Runs a policy over a document, and decides when its marks are final. */
@NullMarked
package dev.sieve.policy.internal;

import org.jspecify.annotations.NullMarked;
