/** A bucket in S3, or in a store that speaks its protocol, as a backend. */
@NullMarked
package dev.sieve.stores.internal.s3;

import org.jspecify.annotations.NullMarked;
