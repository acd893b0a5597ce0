/** Where files are kept: the one {@link dev.sieve.internal.store.Backend} interface, the disk and standard streams. */
@NullMarked
package dev.sieve.internal.store;

import org.jspecify.annotations.NullMarked;
