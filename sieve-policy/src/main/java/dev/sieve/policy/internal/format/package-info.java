/** Rules about structure: columns, JSON paths and XML paths. */
@NullMarked
package dev.sieve.policy.internal.format;

import org.jspecify.annotations.NullMarked;
