/** Reads policy files, and drafts them. */
@NullMarked
package dev.sieve.policy.internal.file;

import org.jspecify.annotations.NullMarked;
