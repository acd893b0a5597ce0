/** Owners, ACLs and the like as plain values, which both the protocol and the backends use. */
@NullMarked
package dev.sieve.internal.meta;

import org.jspecify.annotations.NullMarked;
