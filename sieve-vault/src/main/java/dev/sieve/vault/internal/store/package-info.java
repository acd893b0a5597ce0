/** Where encrypted files are kept: a folder, or a MongoDB database. */
@NullMarked
package dev.sieve.vault.internal.store;

import org.jspecify.annotations.NullMarked;
