/** Chooses which files take part in a transfer, as rsync users expect. */
@NullMarked
package dev.sieve.internal.filter;

import org.jspecify.annotations.NullMarked;
