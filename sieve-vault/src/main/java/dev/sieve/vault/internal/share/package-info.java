/** Split keys: a share for an edge that cannot read, and a share for a viewer. */
@NullMarked
package dev.sieve.vault.internal.share;

import org.jspecify.annotations.NullMarked;
