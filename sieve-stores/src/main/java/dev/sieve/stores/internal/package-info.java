/** Backends that need a large library. {@link dev.sieve.stores.internal.MongoBackend} keeps files in GridFS. */
@NullMarked
package dev.sieve.stores.internal;

import org.jspecify.annotations.NullMarked;
