/** Office files and PDF, part by part. */
@NullMarked
package dev.sieve.policy.internal.document;

import org.jspecify.annotations.NullMarked;
