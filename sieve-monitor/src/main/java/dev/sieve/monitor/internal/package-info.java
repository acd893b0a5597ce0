/** Reads plain channels as an observer without keys does, and rebuilds the views that they carry. Internal. */
@NullMarked
package dev.sieve.monitor.internal;

import org.jspecify.annotations.NullMarked;
