/** Decrypted files and their index, for a browser or a media player. */
@NullMarked
package dev.sieve.http.internal.player;

import org.jspecify.annotations.NullMarked;
