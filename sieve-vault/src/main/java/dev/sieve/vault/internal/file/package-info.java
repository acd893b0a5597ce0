/** Whole encrypted files, in age's format or in the container: encrypting, opening and seeking. */
@NullMarked
package dev.sieve.vault.internal.file;

import org.jspecify.annotations.NullMarked;
