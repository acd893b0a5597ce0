/** Split keys: a share for an edge that cannot read, a share for a viewer, and what passes between them. */
@NullMarked
package dev.sieve.vault.internal.edge;

import org.jspecify.annotations.NullMarked;
