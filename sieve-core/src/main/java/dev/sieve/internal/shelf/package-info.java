/** Files that are read by range. The vault provides them and the HTTP server serves them; neither knows the other. */
@NullMarked
package dev.sieve.internal.shelf;

import org.jspecify.annotations.NullMarked;
