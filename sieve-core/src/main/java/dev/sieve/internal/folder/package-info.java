/** Folders, standard input and standard output as the sources and stores of a transfer. Internal. */
@NullMarked
package dev.sieve.internal.folder;

import org.jspecify.annotations.NullMarked;
