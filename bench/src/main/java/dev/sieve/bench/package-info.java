/** What the suites share. It depends on none of them. */
@NullMarked
package dev.sieve.bench;

import org.jspecify.annotations.NullMarked;
